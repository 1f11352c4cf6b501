file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(giveortake_base STATIC ${sources})
target_link_libraries(giveortake_base PUBLIC giveortake_options PRIVATE Boost::headers nlohmann_json::nlohmann_json)
target_compile_options(giveortake_base PRIVATE $<$<CONFIG:Release>:-O2>)
