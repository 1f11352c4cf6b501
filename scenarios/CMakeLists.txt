embed_files(bundled_files ${CMAKE_CURRENT_SOURCE_DIR}/catalogue)
add_library(giveortake_scenarios STATIC
  catalogue.cpp cells.cpp csv.cpp dependence.cpp distribution_syntax.cpp formulas.cpp layers.cpp model.cpp numbers.cpp
  parts.cpp resolver.cpp scenario.cpp syntax.cpp table.cpp text.cpp toml_reader.cpp toml_size.cpp toml_writer.cpp
  units.cpp value.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/bundled_files.cpp)
target_link_libraries(giveortake_scenarios PUBLIC giveortake_kernels PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(giveortake_scenarios PRIVATE $<$<CONFIG:Release>:-O2>)  # nothing here is hot
