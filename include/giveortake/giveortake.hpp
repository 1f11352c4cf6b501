// The public C++ interface. It needs C++17, and no other header of ours.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace giveortake {

struct AnalysisOptions {
  std::vector<std::string> with;                // as --with
  std::map<std::string, std::string> set;       // as --set: {"x", "1.5 to 4"}
  std::map<std::string, std::string> settings;  // by their keys under [run]: {"samples", "1e8"}
};

/// Any analysis, as the command line would ask for it.
struct AnalysisCall {
  std::string name;                   // "check"
  std::vector<std::string> operands;  // the scenario, and then any claim, second scenario or table
  AnalysisOptions options{};
  // NOLINTBEGIN(readability-redundant-member-init): with {}, a caller may leave them out and get no warning
  std::multimap<std::string, std::string> more{};  // its own options: {"shared", "all"}, {"carry", "team"}
  /// Given the share done of each stage. It is called from other threads, one at a time, and must not throw.
  std::function<void(const std::string& stage, double share)> progress{};
  // NOLINTEND(readability-redundant-member-init)
  const std::atomic<bool>* cancel = nullptr;  // when it turns true, the call throws Interrupted
};

struct AnalysisDescription {
  std::string name;
  std::string meaning;
  std::vector<std::string> operands;
  std::map<std::string, std::string> options;  // each with its meaning
};

class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// One array of an answer, as its HDF5 file has it. The labels of a dimension are the array of that name.
struct LabelledArray {
  std::vector<std::string> dimensions;
  std::vector<std::size_t> shape;
  std::string meaning;
  std::string units_in;            // the array that has its units, if it has any
  std::vector<double> numbers;     // row by row; NaN where there is none
  std::vector<std::string> texts;  // in their place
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

/// A finished analysis. Bad input throws std::invalid_argument, with the place, the cause and a way forward.
class Analysis {
 public:
  /// Runs a TOML file or a bundled scenario.
  explicit Analysis(const std::string& scenario, const AnalysisOptions& options = {});

  static Analysis of(const AnalysisCall& call);
  /// From an HDF5 file.
  static Analysis load(const std::string& path);
  static std::vector<AnalysisDescription> available();

  [[nodiscard]] std::map<std::string, LabelledArray> arrays() const;
  /// Of a run or a comparison.
  [[nodiscard]] Figures output(const std::string& name) const;
  /// Everything, as --json prints it.
  [[nodiscard]] std::string json() const;
  /// As the command prints it.
  [[nodiscard]] std::string text() const;
  /// As --csv and --report write them.
  [[nodiscard]] std::string csv() const;
  [[nodiscard]] std::string report() const;
  /// As HDF5, whole or not at all.
  void save(const std::string& path) const;

 private:
  struct State;
  explicit Analysis(const State* state);

  std::shared_ptr<const State> state_;
};

}  // namespace giveortake
#pragma GCC visibility pop
