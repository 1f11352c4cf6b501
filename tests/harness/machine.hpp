#pragma once

#include <cstddef>
#include <vector>

/// The imaginary machine behind the harness's CUDA runtime. Change it only while nothing is running.
namespace harness {

struct Device {
  const char* name;
  int major;
  int minor;
  int multiprocessors;  // few, so that small runs take several launches
  int shared_per_block;
  int shared_per_multiprocessor;
  int float_to_double_ratio;
  int kilohertz = 1'500'000;
  std::size_t memory = std::size_t{2} << 30;
  bool prohibited = false;
  int starting_error = 0;  // what making a context gives, as when another process has the device to itself
  int loading_error = 0;   // what loading a kernel gives
};

struct Machine {
  int driver_version = 99000;
  std::vector<Device> devices{
      {"Harness with 227 KB", 9, 0, 1, 227 << 10, 228 << 10, 2},
      {"Harness with 48 KB", 7, 5, 2, 48 << 10, 64 << 10, 32},
      {"Harness with 1 KB", 7, 5, 1, 1 << 10, 2 << 10, 32}};  // forces the global-memory path

  long failing_allocation = -1;  // counts down; the one that finds it at 0 fails
  long failing_call = -1;        // likewise for any call, and the device then stays lost
  bool lost = false;
  long launches = 0;
  long surveys = 0;
};

Machine& machine();
std::size_t live_allocations();

}  // namespace harness
