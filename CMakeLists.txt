cmake_minimum_required(VERSION 3.22)
project(giveortake VERSION 0.1.0 DESCRIPTION "Monte Carlo uncertainty for headline figures" LANGUAGES C CXX)

option(GIVEORTAKE_CUDA "Use CUDA if nvcc is found" ON)
option(GIVEORTAKE_TESTS "Build the tests" OFF)
option(GIVEORTAKE_BENCHMARKS "Build the hand-fused benchmark kernels" OFF)
option(GIVEORTAKE_PYTHON "Build the Python package" OFF)
option(GIVEORTAKE_FUZZ "Build the libFuzzer targets; see the fuzz preset" OFF)
option(GIVEORTAKE_WERROR "Treat warnings as errors" OFF)
option(GIVEORTAKE_UNITY "Compile the sources of a folder together" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The same objects serve the program, the shared library and the Python module.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)  # so that what is installed from a conda environment finds its libraries
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Relative paths let build folders share what is compiled from the sources that CMake writes in them.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_BINARY_DIR} ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

if(EMSCRIPTEN)
  include(cmake/browser_libraries.cmake)
else()
  include(cmake/libraries.cmake)
endif()
include(cmake/cuda.cmake)
include(cmake/embed_files.cmake)
include(cmake/unity.cmake)

add_library(giveortake_options INTERFACE)
target_include_directories(giveortake_options INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(giveortake_options INTERFACE fmt::fmt Threads::Threads)
# A formula must round the same on every target, so multiply-adds are fused only where the code asks.
target_compile_options(giveortake_options INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wno-missing-field-initializers>"
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>"  # g++ 12 warns wrongly about "a" + std::string
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${GIVEORTAKE_WERROR}>>:-Werror>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false>")

add_subdirectory(base)
add_subdirectory(distributions)
add_subdirectory(kernels)
add_subdirectory(scenarios)
add_subdirectory(host)
if(GIVEORTAKE_PYTHON)
  add_subdirectory(python)
endif()
if(NOT SKBUILD AND NOT EMSCRIPTEN)
  include(cmake/install.cmake)
endif()
if(GIVEORTAKE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(GIVEORTAKE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(GIVEORTAKE_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

# What tools/gpu-check runs.
if(TARGET gpu_tests AND TARGET fused_gpu)
  add_custom_target(gpu_programs DEPENDS giveortake gpu_tests fused_gpu)
else()
  add_custom_target(gpu_programs
    COMMAND ${CMAKE_COMMAND} -E echo "This needs the CUDA Toolkit, 12 or later: put nvcc on PATH, then run 'make clean'."
    COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
endif()
