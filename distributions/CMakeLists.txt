add_library(giveortake_distributions STATIC copula.cpp distribution.cpp families.cpp float_curves.cpp shapes.cpp stated_points.cpp
  tabulate.cpp weighted.cpp)
target_link_libraries(giveortake_distributions PUBLIC giveortake_base PRIVATE Boost::headers Eigen3::Eigen)
