# The hand-fused kernels: the practical limit for workloads/headline.toml on each processor.
add_library(fused_common STATIC fused/common.cpp)
target_include_directories(fused_common PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fused_common PRIVATE Boost::headers Eigen3::Eigen)
add_custom_target(fused)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  add_executable(fused_cpu fused/cpu.cpp)
  target_compile_options(fused_cpu PRIVATE -march=native -ffp-contract=fast)
  target_link_libraries(fused_cpu PRIVATE fused_common OpenMP::OpenMP_CXX)
  add_dependencies(fused fused_cpu)
endif()

if(GIVEORTAKE_HAS_CUDA)
  add_executable(fused_gpu fused/gpu.cu)
  target_link_libraries(fused_gpu PRIVATE fused_common CUDA::cudart_static)
  add_dependencies(fused fused_gpu)
endif()
