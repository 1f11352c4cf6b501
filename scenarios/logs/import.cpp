#include "scenarios/logs/import.hpp"

#include <fmt/format.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "base/text.hpp"
#include "scenarios/logs/log_scenario.hpp"

namespace giveortake {
namespace {

std::string origin_of(const std::string& name) { return name == kStandardStream ? "standard input" : name; }

std::shared_ptr<std::istream> open_file(const std::string& name) {
  if (name == kStandardStream) return {&std::cin, [](std::istream*) {}};
  auto file = std::make_shared<std::ifstream>(name, std::ios::binary);
  std::error_code ignored;
  const bool is_folder = *file && std::filesystem::is_directory(name, ignored);
  if (!*file || is_folder) {
    throw InputError(
        fmt::format("cannot read {}: {}", quoted_text(name), std::strerror(is_folder ? EISDIR : errno)),
        "check its name and its permissions");
  }
  return file;
}

void refuse_repeats(const std::vector<std::string>& logs) {
  std::set<std::filesystem::path> seen;
  for (const std::string& name : logs) {
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::canonical(name, error);
    if (!seen.insert(error ? std::filesystem::path(name) : whole).second)
      throw InputError("this log is named twice", "name each one once", {origin_of(name)});
  }
}

const LogKind* kind_with(const LogTable::Row& header) {
  for (const LogKind* kind : {&kCodeCarbon, &kNvidiaSmi, &kSacct}) {
    if (kind->is_header(header)) return kind;
  }
  return nullptr;
}

const LogKind& kind_of(LogTable& table) {
  if (const LogKind* kind = kind_with(table.reader().header())) return *kind;
  throw InputError(
      "this is not a log of CodeCarbon, nvidia-smi or sacct: no column is energy_consumed, power.draw or JobID",
      "give CodeCarbon's emissions.csv, the output of 'nvidia-smi --query-gpu=timestamp,uuid,name,power.draw "
      "--format=csv -l 10', or that of sacct with -P, which puts a | between columns",
      {table.origin()});
}

ReadingChoices::Overlap read_overlap(const std::string& word) {
  using enum ReadingChoices::Overlap;
  if (word.empty()) return kUnsaid;
  if (word == "add" || word == "once") return word == "add" ? kAdd : kOnce;
  throw InputError("it takes add or once, not " + quoted_text(word), "add is for separate nodes, and once for one",
                   {"--overlap"});
}

LogClock clock_for(const ImportRequest& request) {
  LogClock clock;
  if (!request.time_zone.empty())
    clock.zone = blaming({"--time-zone"}, "", [&] { return TimeZone(request.time_zone); });
  if (!request.intensity.empty())
    clock.if_zone_is_unknown =
        "give the zone of the machine that wrote the log, as in --time-zone Europe/Berlin or --time-zone UTC";
  return clock;
}

}  // namespace

Imported import_logs(const ImportRequest& request) {
  if (request.logs.empty()) throw InputError("there is no log", "name one or more");
  if (request.intensity.empty() && !request.intensity_column.empty())
    throw InputError("there is no export to take it from", "add --intensity", {"--intensity-column"});
  refuse_repeats(request.logs);
  const auto open = request.open ? request.open : open_file;
  const LogClock clock = clock_for(request);
  std::optional<HourlyIntensity> hourly;
  if (!request.intensity.empty())
    hourly.emplace(origin_of(request.intensity), *open(request.intensity), request.intensity_column);
  const ReadingChoices choices{request.project, read_overlap(request.overlap), hourly ? &*hourly : nullptr};

  Imported imported;
  std::unique_ptr<LogReader> reader;
  std::vector<std::string> origins;
  for (const std::string& name : request.logs) {
    const std::shared_ptr<std::istream> bytes = open(name);
    LogTable table(origins.emplace_back(origin_of(name)), *bytes, kind_with, clock);
    const LogKind& kind = kind_of(table);
    if (&kind != &kCodeCarbon && (request.project || !request.overlap.empty()))
      throw InputError("only CodeCarbon's logs have projects and trackers", "leave out --project and --overlap",
                       {table.origin()});
    if (reader && imported.tool != kind.tool) {
      throw InputError(fmt::format("this log is {}'s and the first is {}'s, so they may count the same work twice",
                                   kind.tool, imported.tool),
                       "import each kind by itself", {table.origin()});
    }
    if (!reader) reader = kind.reader(choices);
    reader->read(table);
    imported.tool = kind.tool;
    imported.rows += table.rows_read();
    std::ranges::copy(table.reader().warnings(), std::back_inserter(imported.warnings));
  }
  write_log_scenario(blaming({listed(origins, ", ")}, "", [&] { return reader->finish(); }), request,
                     choices.hourly, imported);
  return imported;
}

}  // namespace giveortake
