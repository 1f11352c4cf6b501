find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir
                OUTPUT_VARIABLE pybind11_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(pybind11 CONFIG REQUIRED HINTS ${pybind11_folder})

pybind11_add_module(_core NO_EXTRAS core.cpp)
target_link_libraries(_core PRIVATE giveortake_cli giveortake_storage giveortake_engine giveortake_cuda)
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O1>)
# Nothing but the entry point shows, so other copies of the CUDA runtime in the process cannot clash with ours.
target_link_options(_core PRIVATE -Wl,--exclude-libs,ALL)

# Set by tools/build-wheel, for a module that asks nothing of the system but what manylinux promises.
if(GIVEORTAKE_WHEEL_LICENCES)
  install(DIRECTORY ${GIVEORTAKE_WHEEL_LICENCES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)

  # Old systems lack C++20's library, so ours is linked in, and hidden from theirs along with its templates.
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };")
  target_link_options(_core PRIVATE -static-libstdc++ -Wl,--as-needed
    -Wl,--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map)

  # The shared libfmt would pass locales and exceptions between the two C++ libraries.
  add_library(fmt_library OBJECT ${PROJECT_SOURCE_DIR}/host/frontends/site/fmt_library.cpp)
  target_link_libraries(fmt_library PRIVATE fmt::fmt)
  target_link_libraries(_core PRIVATE fmt_library)

  # CMake's targets for a static HDF5 do not say what it needs.
  set_property(TARGET hdf5::hdf5_hl APPEND PROPERTY INTERFACE_LINK_LIBRARIES hdf5::hdf5)
  set_property(TARGET hdf5::hdf5 APPEND PROPERTY INTERFACE_LINK_LIBRARIES sz z ${CMAKE_DL_LIBS})

  # The server speaks plain HTTP, so it needs neither OpenSSL nor zstd.
  set_target_properties(httplib::httplib PROPERTIES INTERFACE_COMPILE_DEFINITIONS "" INTERFACE_LINK_LIBRARIES "")
endif()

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
