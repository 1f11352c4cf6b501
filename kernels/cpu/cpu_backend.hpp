#pragma once

#include <memory>
#include <string>
#include <vector>

#include "kernels/backend.hpp"

namespace giveortake {

/// The cores that this process may use: its affinity mask, which Slurm and taskset narrow, and its cgroup's quota.
unsigned allowed_cores();

/// The SIMD targets that are compiled in and that this processor has, best first.
std::vector<std::string> simd_targets();

/// With 0 threads it uses every allowed core, and with no target the best one.
std::unique_ptr<Backend> make_cpu_backend(unsigned threads = 0, const std::string& target = {});

}  // namespace giveortake
