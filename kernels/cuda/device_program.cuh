#pragma once

#include <map>

#include "kernels/backend.hpp"
#include "kernels/cuda/launch.hpp"
#include "kernels/cuda/memory.cuh"

namespace giveortake::gpu {

/// Curves' tables on one GPU, kept from run to run while the host still has them.
class DeviceTables {
 public:
  Curve upload(const OwnedCurve& owned) {
    Curve curve = owned.curve;
    if (!owned.data) return curve;
    auto entry = tables_.find(owned.data);
    if (entry == tables_.end()) {
      Table table{DeviceArray<Polynomial>(owned.data->rows), DeviceArray<double>(owned.data->knots),
                  DeviceArray<double>(owned.data->values)};
      entry = tables_.emplace(owned.data, std::move(table)).first;
    }
    curve.rows = entry->second.rows.data();
    curve.knots = entry->second.knots.data();
    curve.values = entry->second.values.data();
    return curve;
  }

  void forget_unused() {
    std::erase_if(tables_, [](const auto& entry) { return entry.first.expired(); });
  }

 private:
  struct Table {
    DeviceArray<Polynomial> rows;
    DeviceArray<double> knots;
    DeviceArray<double> values;
  };
  std::map<std::weak_ptr<const CurveData>, Table, std::owner_less<>> tables_;
};

/// A job's program, copied to the current GPU.
class DeviceProgram {
 public:
  DeviceProgram(const Job& job, DeviceTables& tables)
      : job_(job), tape_(job.program->tape), streams_(job.program->streams), sobol_(job.sobol) {
    tables.forget_unused();
    std::vector<Curve> curves;
    for (const OwnedCurve& curve : job.program->curves) curves.push_back(tables.upload(curve));
    curves_ = DeviceArray<Curve>(curves);

    std::vector<TallyTarget> targets = job.program->targets();
    for (TallyTarget& target : targets) {
      if (target.edges != nullptr)
        target.edges = edges_.emplace_back(std::span(target.edges, target.bins - 1)).data();
    }
    targets_ = DeviceArray<TallyTarget>(targets);
  }

  /// A launch with its program filled in, but no chunks and nowhere to put results.
  [[nodiscard]] Launch launch() const {
    const Program& program = *job_.program;
    return {.tape = tape_.data(),
            .streams = streams_.data(),
            .sobol = sobol_.data(),
            .curves = curves_.data(),
            .targets = targets_.data(),
            .tape_size = static_cast<std::uint32_t>(tape_.size()),
            .stream_count = static_cast<std::uint32_t>(streams_.size()),
            .target_count = static_cast<std::uint32_t>(targets_.size()),
            .slots = program.slots,
            .sums = program.sums,
            .counts_per_replicate = program.counts,
            .loaded_columns = program.loaded_columns,
            .stored_columns = program.stored_columns,
            .seed = job_.seed,
            .layout = job_.layout};
  }

 private:
  const Job& job_;
  DeviceArray<Instruction> tape_;
  DeviceArray<Stream> streams_;
  DeviceArray<SobolCoordinate> sobol_;
  DeviceArray<Curve> curves_;
  DeviceArray<TallyTarget> targets_;
  std::vector<DeviceArray<double>> edges_;
};

}  // namespace giveortake::gpu
