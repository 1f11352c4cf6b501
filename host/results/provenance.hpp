#pragma once

#include "base/records/schema.hpp"

namespace giveortake {

/// What was run, how and where: all that is needed to run it again.
struct Provenance {
  std::string title;
  std::string version;
  std::uint64_t samples = 0;
  std::uint64_t seed = 0;
  std::string sampler;
  std::string precision = "double";  // also of a file that does not say
  std::string device;
  std::string processor;
  std::vector<std::string> changed;
  std::vector<std::string> warnings;
  Named<std::string> settings;
  std::string scenario;

  static void declare(auto& add) {
    using enum Measure;
    add(&Provenance::title, "title");
    add(&Provenance::version, "version", kNote, "version of giveortake");
    add(&Provenance::samples, "samples", kNote, "samples that were drawn").named("sample_count");
    add(&Provenance::seed, "seed");
    add(&Provenance::sampler, "sampler");
    add(&Provenance::precision, "precision");
    add(&Provenance::device, "device");
    add(&Provenance::processor, "processor");
    add(&Provenance::changed, "changed", kNote, "what a what-if changed").along("change");
    add(&Provenance::warnings, "warnings", kNote, "what to know before quoting").along("warning");
    add(&Provenance::settings, "settings", kNote, "the options that give it again").along("setting").unprinted();
    add(&Provenance::scenario, "scenario", kNote, "the resolved scenario, as TOML").named("scenario").unprinted();
  }
};

}  // namespace giveortake
