embed_files(bundled_files ${CMAKE_CURRENT_SOURCE_DIR}/catalogue)
embed_files(guide_files ${CMAKE_CURRENT_SOURCE_DIR}/guide)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(giveortake_scenarios STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/bundled_files.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/guide_files.cpp)
compile_by_folder(giveortake_scenarios
  APART language/press_figure.cpp layers/toml_reader.cpp model/condition.cpp tables/cells.cpp)
target_link_libraries(giveortake_scenarios PUBLIC giveortake_kernels PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(giveortake_scenarios PRIVATE $<$<CONFIG:Release>:-O2>)  # nothing here is hot
