// The public C++ interface. It needs C++17, and no other header of ours.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace giveortake {

struct AnalysisOptions {
  std::vector<std::string> with;                // as --with
  std::map<std::string, std::string> set;       // as --set: {"price", "1.5 to 4"}
  std::map<std::string, std::string> settings;  // by their keys under [run]: {"samples", "1e8"}
};

/// One output's figures. What is undefined is NaN.
struct Figures {
  std::string unit;
  double mean;
  double mean_error;
  double sd;
  std::map<double, double> quantiles;         // by level, as 0.05
  std::map<std::string, double> first_order;  // by input; empty if there are no indices
  std::map<std::string, double> total_order;
};

/// A finished run. Bad input throws std::invalid_argument, with the place, the cause and a way forward.
class Analysis {
 public:
  /// Runs a TOML file or a bundled scenario.
  explicit Analysis(const std::string& scenario, const AnalysisOptions& options = {});

  [[nodiscard]] Figures output(const std::string& name) const;
  /// Everything, as `run --json` prints it.
  [[nodiscard]] std::string json() const;
  /// As `run` prints it.
  [[nodiscard]] std::string text() const;
  /// As HDF5, whole or not at all.
  void save(const std::string& path) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace giveortake
#pragma GCC visibility pop
