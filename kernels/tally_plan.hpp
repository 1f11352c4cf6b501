#pragma once

#include <span>
#include <vector>

#include "kernels/binning.hpp"
#include "kernels/layout.hpp"
#include "kernels/precision.hpp"

namespace giveortake {

/// How one output is tallied. It is chosen from a pilot sample, and rounded so that machines whose arithmetic
/// differs in the last bit still choose alike.
struct TallyPlan {
  Centring centring;
  BitBins bit_bins;
  std::vector<double> edges;             // ascending; replaces bit_bins unless empty
  Span likely_bins{0, BitBins::kCount};  // of bit_bins, those that the pilot spanned; only speed depends on it

  [[nodiscard]] std::uint32_t bins() const {
    return edges.empty() ? BitBins::kCount : static_cast<std::uint32_t>(edges.size()) + 1;
  }
  /// Where one of bit_bins starts, for 0 < bin < bins().
  [[nodiscard]] double edge(std::uint32_t bin, Precision precision) const;
};

// Each of these takes the pilot's finite values in ascending order.

Centring choose_centring(std::span<const double> pilot);

/// The quick binning. Returns false if it would crowd too much into one bin: atoms, narrow modes, or heavy tails
/// on both sides. With `may_be_cut`, it allows for a density that ends abruptly, as evidence leaves it.
bool choose_bit_bins(std::span<const double> pilot, BitBins& bins, bool may_be_cut = false);

/// Edges that suit any distribution: bins of similar probability, finer in the tails, and one for each atom.
std::vector<double> choose_edges(std::span<const double> pilot);

/// Those edges, with more between and beyond them, for a pilot that is short beside its run.
std::vector<double> finer_edges(std::span<const double> edges);

}  // namespace giveortake
