#include "benchmarks/fused/common.hpp"

#include <Eigen/LU>
#include <boost/math/distributions/beta.hpp>
#include <boost/math/distributions/lognormal.hpp>
#include <boost/math/distributions/triangular.hpp>
#include <cstdio>
#include <numbers>
#include <numeric>

namespace fused {
namespace {

Table fit(const std::function<double(double)>& quantile) {
  Table table{};
  for (int side = 0; side < 2; ++side) {
    for (int row = 0; row < 32 * 4; ++row) {
      Eigen::Matrix<double, 8, 8> powers;
      Eigen::Matrix<double, 8, 1> values;
      for (int i = 0; i < 8; ++i) {
        const double t = 0.5 + 0.5 * std::cos(std::numbers::pi * (i + 0.5) / 8);
        const double v = std::ldexp(1 + (row % 4 + t) / 4, row / 4 - 33);
        for (int power = 0; power < 8; ++power) powers(i, power) = std::pow(t, power);
        values(i) = quantile(side == 1 ? 1 - v : v);
      }
      Eigen::Map<Eigen::Matrix<double, 8, 1>>(table.row[side * kRows + row]) = powers.fullPivLu().solve(values);
    }
  }
  return table;
}

}  // namespace

std::vector<Table> fit_tables() {
  namespace math = boost::math;
  const math::normal grid(550, 120);
  return {fit([](double u) { return quantile(math::lognormal(0.8, 0.3), u); }),
          fit([](double u) { return 0.5 + 0.5 * quantile(math::beta_distribution<>(3.4, 2.6), u); }),
          fit([](double u) { return quantile(math::triangular(1.08, 1.2, 1.6), u); }),
          fit([&](double u) { return quantile(grid, std::lerp(cdf(grid, 100), cdf(grid, 1000), u)); }),
          fit([](double u) { return 1.2 * std::pow(4 / 1.2, u); })};
}

void report(const double* sums, const std::vector<std::uint64_t>& counts, double seconds) {
  const double samples = std::accumulate(counts.begin(), counts.end(), 0.0) / kOutputs;
  std::printf(R"({"seconds": %g, "outputs": )", seconds);
  const char* before = "{";
  for (const char* name : {"cost", "energy", "emissions"}) {
    const double mean = sums[0] / samples;
    std::printf(R"(%s"%s": {"mean": %.17g, "sd": %.17g})", before, name, mean,
                std::sqrt(sums[1] / samples - mean * mean));
    before = ", ";
    sums += 2;
  }
  std::puts("}}");
}

}  // namespace fused
