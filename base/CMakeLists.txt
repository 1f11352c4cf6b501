file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(giveortake_base STATIC ${sources})
target_link_libraries(giveortake_base PUBLIC giveortake_options PRIVATE Boost::headers)
