#include "distributions/copula.hpp"

#include <fmt/format.h>

#include <Eigen/Core>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "base/input_error.hpp"

namespace giveortake {
namespace {

using Matrix = Copula::Matrix;
using Members = std::vector<std::size_t>;
using Spectrum = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>;

/// An eigenvalue or a pivot this close to 0 is rounding.
constexpr double kZero = 1e-11;

Spectrum spectrum(const Matrix& matrix, const Members& members) {
  const auto size = static_cast<Eigen::Index>(members.size());
  return Spectrum(Eigen::MatrixXd(Eigen::MatrixXd::NullaryExpr(
      size, size, [&](Eigen::Index i, Eigen::Index j) { return matrix[members[i]][members[j]]; })));
}

/// If `matrix` is no correlation matrix, throws `explain(names, least eigenvalue)` for a few members that show it.
template <class Explain>
void require_possible(const Matrix& matrix, std::span<const std::string> names, Explain explain) {
  Members members(matrix.size());
  std::iota(members.begin(), members.end(), 0);
  const Spectrum whole = spectrum(matrix, members);
  if (whole.eigenvalues()[0] > -kZero) return;

  const auto weight = [&](std::size_t i) {
    return -std::abs(whole.eigenvectors()(static_cast<Eigen::Index>(i), 0));
  };
  std::ranges::stable_sort(members, {}, weight);
  Members culprits;
  double least = 0;
  for (std::size_t count = 2; least > -kZero; count += 1 + count / 8) {
    culprits.assign(members.begin(),
                    members.begin() + static_cast<std::ptrdiff_t>(std::min(count, members.size())));
    least = spectrum(matrix, culprits).eigenvalues()[0];
  }
  std::ranges::sort(culprits);
  std::string list;
  for (const std::size_t i : culprits) list += fmt::format("{}'{}'", list.empty() ? "" : ", ", names[i]);
  throw explain(list, least);
}

/// Eigen's LDLT pivots, which would let a change to one pair move the draws of members before it.
Matrix factor_in_order(const Matrix& correlation) {
  const std::size_t size = correlation.size();
  Matrix factor(size, std::vector<double>(size));
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const auto shared = static_cast<std::ptrdiff_t>(j);
      const double rest = correlation[i][j] -
                          std::inner_product(factor[i].begin(), factor[i].begin() + shared, factor[j].begin(), 0.0);
      if (i == j) {
        factor[i][i] = rest > kZero ? std::sqrt(rest) : 0;
      } else if (factor[j][j] > 0) {
        factor[i][j] = rest / factor[j][j];
      }
    }
  }
  return factor;
}

}  // namespace

Copula::Copula(const Matrix& ranks, std::span<const std::string> names) : correlation_(ranks) {
  require_possible(ranks, names, [](const std::string& list, double least) {
    return InputError(
        fmt::format("the correlations among {} contradict each other (smallest eigenvalue {:.3g})", list, least),
        "weaken some of them, or add the pairs that they imply: a pair that is not listed counts as 0");
  });
  for (std::vector<double>& row : correlation_) {
    for (double& entry : row) {
      if (std::abs(entry) < 1) entry = 2 * std::sin(std::numbers::pi * entry / 6);
    }
  }
  require_possible(correlation_, names, [](const std::string& list, double least) {
    return InputError(fmt::format("no Gaussian copula has these rank correlations among {}: after conversion by "
                                  "2 sin(pi rank / 6), the smallest eigenvalue is {:.3g}",
                                  list, least),
                      "move them slightly towards 0");
  });
  factor_ = factor_in_order(correlation_);
}

Matrix Copula::regression(const std::vector<bool>& given) const {
  const std::size_t size = correlation_.size();
  Members known;
  for (std::size_t i = 0; i < size; ++i) {
    if (given[i]) known.push_back(i);
  }
  Matrix weights(size, std::vector<double>(size));
  if (known.empty()) return weights;

  // The pseudo-inverse, since members may determine each other.
  const Spectrum among = spectrum(correlation_, known);
  const Eigen::VectorXd reciprocal =
      among.eigenvalues().unaryExpr([](double x) { return x > kZero ? 1 / x : 0.0; });
  Eigen::VectorXd with_known(reciprocal.size());
  for (std::size_t i = 0; i < size; ++i) {
    for (Eigen::Index j = 0; j < with_known.size(); ++j) with_known[j] = correlation_[i][known[j]];
    const Eigen::VectorXd row =
        among.eigenvectors() * reciprocal.cwiseProduct(among.eigenvectors().transpose() * with_known);
    for (Eigen::Index j = 0; j < row.size(); ++j) weights[i][known[j]] = std::abs(row[j]) > 1e-13 ? row[j] : 0;
  }
  return weights;
}

}  // namespace giveortake
