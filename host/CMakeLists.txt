# Everything from a request to an answer and its pages. It needs neither HDF5 nor httplib.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS results/*.cpp views/*.cpp engine/*.cpp analyses/*.cpp frontends/workshop/*.cpp)
embed_files(asset_files ${CMAKE_CURRENT_SOURCE_DIR}/views/html/assets)
add_library(giveortake_engine STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/asset_files.cpp)
compile_by_folder(giveortake_engine
  APART engine/rows/each_row.cpp engine/shapley_effects.cpp views/html/plots.cpp views/text/evidence.cpp)
target_link_libraries(giveortake_engine PUBLIC giveortake_scenarios PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(analyses/run.cpp PROPERTIES COMPILE_DEFINITIONS GIVEORTAKE_VERSION="${PROJECT_VERSION}")
# Unoptimised, the pilot's sort would take a third of the sanitizers' time.
set_source_files_properties(engine/sort.cpp PROPERTIES COMPILE_OPTIONS "${GIVEORTAKE_KERNEL_FLAGS}")

add_subdirectory(frontends/site)
if(EMSCRIPTEN)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS storage/*.cpp)
add_library(giveortake_storage STATIC ${sources})
compile_by_folder(giveortake_storage)
target_link_libraries(giveortake_storage PUBLIC giveortake_engine PRIVATE hdf5::hdf5 hdf5::hdf5_hl)

# Apart from the program, so that the Python package can offer the same commands.
file(GLOB sources CONFIGURE_DEPENDS frontends/cli/*.cpp)
list(FILTER sources EXCLUDE REGEX /main.cpp$)
add_library(giveortake_cli OBJECT ${sources})
compile_by_folder(giveortake_cli)
target_link_libraries(giveortake_cli PUBLIC giveortake_storage PRIVATE CLI11::CLI11 httplib::httplib)

add_executable(giveortake frontends/cli/main.cpp)
target_link_libraries(giveortake PRIVATE giveortake_cli giveortake_storage giveortake_cuda)
set_target_properties(giveortake PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_custom_command(TARGET giveortake POST_BUILD COMMAND giveortake completion bash > ${PROJECT_BINARY_DIR}/completion.bash)

add_library(giveortake_library SHARED frontends/library/analysis.cpp)
target_link_libraries(giveortake_library PRIVATE giveortake_storage giveortake_engine giveortake_cuda)
target_compile_features(giveortake_library INTERFACE cxx_std_17)
target_link_options(giveortake_library PRIVATE -Wl,--exclude-libs,ALL -Wl,--no-undefined)
set_target_properties(giveortake_library PROPERTIES OUTPUT_NAME giveortake EXPORT_NAME giveortake SOVERSION 0)

# Nothing else here is hot, and lighter optimisation shortens the build.
target_compile_options(giveortake_engine PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_options(giveortake_storage PRIVATE $<$<CONFIG:Release>:-O2>)
target_compile_options(giveortake_cli PRIVATE $<$<CONFIG:Release>:-O1>)
