find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 CONFIG REQUIRED HINTS ${pybind11_folder})

pybind11_add_module(_core NO_EXTRAS core.cpp)
target_link_libraries(_core PRIVATE giveortake_cli giveortake_storage giveortake_engine giveortake_cuda)
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O1>)
# Nothing but the entry point shows, so other copies of the CUDA runtime in the process cannot clash with ours.
target_link_options(_core PRIVATE -Wl,--exclude-libs,ALL)

if(SKBUILD)
  install(TARGETS _core DESTINATION giveortake)
  install(PROGRAMS ${PROJECT_SOURCE_DIR}/tools/giveortake-slurm DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  # For the tests: a package that can be imported from the build folder.
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/giveortake)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/giveortake)
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} giveortake/*.py)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
  endforeach()
endif()
