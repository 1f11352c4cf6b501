// What the front ends say about the catalogue's subjects is in scenarios/guide/, so that no code names them.
#pragma once

#include "base/records/json.hpp"
#include "scenarios/layers/catalogue.hpp"

namespace giveortake {

std::span<const BundledFile> guide_files();  // written by the build
std::string guide_as_json(std::string_view name);

template <class Record>
Record read_guide(std::string_view name) {
  return from_json<Record>(guide_as_json(name));
}

/// Which inputs' dates a batch shows for each row.
struct BatchGuide {
  FIELD(std::string, dated_unit);
  FIELD(std::string, dated_heading);
};

const BatchGuide& batch_guide();

struct CatalogueGuide {
  FIELD(std::uint64_t, present_year) = 0;
};

const CatalogueGuide& catalogue_guide();

/// scenarios/guide/check.toml explains these.
struct CheckGuide {
  FIELD(std::vector<std::string>, layers);
  FIELD(std::vector<std::string>, layers_need);
  FIELD(std::vector<std::string>, fillers);
  FIELD(std::string, if_unavailable);
};

const CheckGuide& check_guide();

/// scenarios/guide/logs.toml explains these.
struct LogsGuide {
  FIELD(std::string, first_layer);
  FIELD(std::string, last_layer);
  FIELD(std::string, unlisted_chip);
  FIELD(std::vector<std::string>, chip_prefixes);
  FIELD(double, share_of_main_chip) = 0;
  FIELD(double, doubt_of_logged_intensity) = 0;
  FIELD(double, doubt_of_hourly_intensity) = 0;
  FIELD(double, least_watts_per_gpu) = 0;
  FIELD(double, most_watts_per_gpu) = 0;
};

const LogsGuide& logs_guide();

/// scenarios/guide/statement.toml explains these.
struct StatementGuide {
  FIELD(std::vector<std::string>, outputs);
  FIELD(Named<std::string>, durations);
  FIELD(std::string, chip_count);
  FIELD(std::string, card_emissions);
};

const StatementGuide& statement_guide();

}  // namespace giveortake
