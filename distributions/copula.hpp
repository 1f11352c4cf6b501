#pragma once

#include <span>
#include <string>
#include <vector>

namespace giveortake {

/// A Gaussian copula over a few named members, given their Spearman rank correlations.
class Copula {
 public:
  using Matrix = std::vector<std::vector<double>>;

  /// Throws InputError, naming the members involved, if no such copula exists.
  Copula(const Matrix& ranks, std::span<const std::string> names);

  /// Lower triangular L: for independent normal scores e, the scores L e have this copula. A member that the
  /// earlier ones determine (a rank of 1 or -1) has a zero on the diagonal.
  [[nodiscard]] const Matrix& factor() const { return factor_; }

  /// W, with E[z_i | the members in `given`] = sum over j of W[i][j] z_j. Other columns are zero.
  [[nodiscard]] Matrix regression(const std::vector<bool>& given) const;

 private:
  Matrix correlation_;
  Matrix factor_;
};

}  // namespace giveortake
