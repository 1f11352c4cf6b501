find_package(Catch2 REQUIRED)

add_library(giveortake_test_options INTERFACE)
target_link_libraries(giveortake_test_options INTERFACE giveortake_engine Catch2::Catch2)
target_compile_options(giveortake_test_options INTERFACE $<$<CONFIG:Release>:-O0>)  # the library does the work

# One suite for every back end. It is linked twice: to the CPU harness, and to the real CUDA runtime.
add_library(giveortake_backend_suite OBJECT
  support/main.cpp support/support.cpp
  kernels/backend_test.cpp kernels/launch_test.cpp kernels/row_loops_test.cpp
  host/agreement_test.cpp host/evidence_test.cpp host/reference_cases_test.cpp host/rows_test.cpp)
compile_by_folder(giveortake_backend_suite)
target_link_libraries(giveortake_backend_suite PUBLIC giveortake_test_options PRIVATE nlohmann_json::nlohmann_json)
# Catch2 2 compiles its whole runner here, which takes over a minute under the sanitizers.
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

file(GLOB unit_suites CONFIGURE_DEPENDS distributions/*.cpp fuzz/*.cpp kernels/*.cpp scenarios/*.cpp host/*.cpp)
list(FILTER unit_suites EXCLUDE REGEX "/(backend|launch|row_loops|agreement|evidence|reference_cases|rows)_test.cpp$")
add_executable(unit_tests ${unit_suites})
compile_by_folder(unit_tests APART distributions/stated_points_test.cpp scenarios/links_test.cpp)
target_link_libraries(unit_tests PRIVATE giveortake_backend_suite)

function(add_suite name)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

foreach(suite distributions kernels scenarios catalogue host evidence rows statistics reference)
  add_suite(${suite} unit_tests "[${suite}]")
endforeach()
set_tests_properties(reference PROPERTIES ENVIRONMENT GIVEORTAKE_TEST_DEVICES=cpu)  # the harness takes minutes

if(GIVEORTAKE_HAS_CUDA)
  find_path(GIVEORTAKE_THRUST thrust/fill.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl REQUIRED)
  add_library(giveortake_harness STATIC harness/cuda_backend.cpp harness/runtime.cpp)
  target_include_directories(giveortake_harness PRIVATE harness)
  target_include_directories(giveortake_harness SYSTEM PRIVATE ${GIVEORTAKE_THRUST} ${CUDAToolkit_INCLUDE_DIRS})
  target_compile_options(giveortake_harness PRIVATE -Wno-unknown-pragmas $<$<CONFIG:Release>:-O2> ${GIVEORTAKE_KERNEL_FLAGS})
  target_link_libraries(giveortake_harness PUBLIC giveortake_kernels)

  target_sources(unit_tests PRIVATE cuda/curand_test.cpp cuda/faults_test.cpp)
  target_link_libraries(unit_tests PRIVATE giveortake_harness CUDA::curand)
  add_suite(cuda unit_tests "[cuda]")

  add_executable(gpu_tests)
  target_link_libraries(gpu_tests PRIVATE giveortake_backend_suite giveortake_cuda)
  add_suite(gpu gpu_tests)
  set_tests_properties(gpu PROPERTIES ENVIRONMENT GIVEORTAKE_TEST_DEVICES=cuda)
else()
  target_link_libraries(unit_tests PRIVATE giveortake_cuda)
  add_suite(cuda sh -c "echo 'Skipped: the CUDA tests need the toolkit' && exit 77")
endif()
