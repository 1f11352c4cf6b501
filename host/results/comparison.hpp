// What `compare` adds to a result.
#pragma once

#include "host/results/statistics.hpp"

namespace giveortake {

/// One output of A over the same of B.
struct Ratio {
  double median = kNaN;
  Ends interval;
  bool constant = false;
  double chance_a_exceeds_b = kNaN;

  static void declare(auto& add) {
    add(&Ratio::median, "median");
    add(&Ratio::interval, "interval");
    add(&Ratio::constant, "constant", Measure::kNote);
    add(&Ratio::chance_a_exceeds_b, "chance_a_exceeds_b").named("chance_a_exceeds_b");
  }
};

/// A comparison with some inputs at the same percentile in both scenarios.
struct Reading {
  std::vector<std::string> shared;
  Named<Ratio> ratios;

  static void declare(auto& add) {
    add(&Reading::shared, "shared").along("shared_input");
    add(&Reading::ratios, "ratios", Measure::kNumber, "A over B").named("ratio").along("compared_output");
  }
};

/// An input's published values in two scenarios; NaN where one gives none.
struct Difference {
  double a = kNaN;
  double b = kNaN;
  std::string unit;
  std::string label;

  static void declare(auto& add) {
    add(&Difference::a, "a", Measure::kAmount);
    add(&Difference::b, "b", Measure::kAmount);
    add(&Difference::unit, "unit");
    add(&Difference::label, "label");
  }
};

struct Comparison {
  std::string a;
  std::string b;
  std::vector<std::string> outputs;
  std::vector<std::string> shared;
  Named<Reading> readings;
  Named<Difference> differences;

  static void declare(auto& add) {
    using enum Measure;
    add(&Comparison::a, "a", kNote, "title of A");
    add(&Comparison::b, "b", kNote, "title of B");
    add(&Comparison::outputs, "outputs", kNote, "outputs that both have").along("common_output");
    add(&Comparison::shared, "shared", kNote, "inputs that are shared in the result itself").along("shared_input");
    add(&Comparison::readings, "readings").along("reading");
    add(&Comparison::differences, "differences", kNote, "published inputs that differ").along("differing_input");
  }
};

}  // namespace giveortake
