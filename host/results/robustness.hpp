// What `robustness` found.
#pragma once

#include "host/results/provenance.hpp"
#include "host/results/statistics.hpp"

namespace giveortake {

struct Spread {
  ByLevel<double> quantiles;
  Ends interval;

  static void declare(auto& add) {
    add(&Spread::quantiles, "quantiles").along("level");
    add(&Spread::interval, "interval");
  }
};

/// One output over every variant of the assumptions.
struct Envelope {
  std::string unit;
  ByLevel<Ends> quantiles;
  Ends interval;
  Named<Spread> variants;

  static void declare(auto& add) {
    using enum Measure;
    add(&Envelope::unit, "unit", kLabel);
    add(&Envelope::quantiles, "quantiles", kAmount, "least and greatest quantile of any variant").along("level");
    add(&Envelope::interval, "interval", kAmount, "what spans every variant's interval");
    add(&Envelope::variants, "variants", kAmount, "in each variant").named("variant").along("variant");
  }
};

struct Survival {
  std::string output;
  double claim = kNaN;
  std::string unit;
  std::string verdict;
  bool survives = true;
  Named<std::string> variants;

  static void declare(auto& add) {
    add(&Survival::output, "output");
    add(&Survival::claim, "claim", Measure::kAmount);
    add(&Survival::unit, "unit");
    add(&Survival::verdict, "verdict", {}, "verdict under the stated assumptions");
    add(&Survival::survives, "survives", {}, "whether every variant agrees with it");
    add(&Survival::variants, "variants", {}, "verdict in each variant").along("variant");
  }
};

struct Robustness : Provenance {
  double level = kNaN;
  std::string focus;
  Named<Envelope> outputs;
  std::vector<Survival> verdicts;

  static void declare(auto& add) {
    using enum Measure;
    Provenance::declare(add);
    add(&Robustness::level, "level", kNote, "probability within each interval").named("interval_level");
    add(&Robustness::focus, "focus", kLabel, "the output whose variants are shown in full");
    add(&Robustness::outputs, "outputs").unnamed().along("output");
    add(&Robustness::verdicts, "verdicts", kLabel).along("judgement");
  }
};

}  // namespace giveortake
