// What a front end asks for. Each of them fills it through give(), and so none has a list of options of its own.
#pragma once

#include "base/text.hpp"
#include "host/engine/options.hpp"
#include "host/results/shard.hpp"
#include "scenarios/layers/layers.hpp"
#include "scenarios/layers/table_layout.hpp"
#include "scenarios/tables/table.hpp"

namespace giveortake {

/// The inputs that take one percentile in both sides of a comparison, or in all the rows of a table.
struct Sharing {
  bool all = false;
  std::vector<std::string> names;  // for a table, each may end in :RANK
};

struct ColumnMapping {
  std::string header;
  std::string name;  // perhaps with a [unit]
  Place place;
};

struct StoredTable {
  TableAccount account;
  Spool<JointRow> rows;
};

inline constexpr std::uint64_t kMostSweptRows = 100'000;

struct Request {
  Document scenario;
  Changes changes;
  Settings settings;  // over those of the scenario's [run] table
  std::string draws;  // a path, or empty
  std::optional<ShardNumber> shard;
  std::optional<std::string> claim;
  std::string run_name;
  std::string said_by;
  std::string claim_source;
  std::string rate;
  Document other;
  std::optional<Sharing> shared;
  Document table;
  std::vector<ColumnMapping> columns;
  std::vector<std::string> carry;
  std::optional<TableLayout> layout;
  std::vector<std::string> where;
  std::vector<std::string> of;
  std::string by;
  std::string against;
  std::string at;
  std::vector<std::string> over;
  std::optional<std::uint64_t> steps;
  bool dry_run = false;
  bool resume = false;

  // What the front end can do, and will do with the answer.
  Resolver resolver = Resolver();  // NOLINT(readability-redundant-member-init): its constructor is explicit
  std::shared_ptr<const Draws> draws_in_memory;
  /// For a file of draws that may be more than a table of text. It gives nothing if it is no more than that.
  std::optional<FoundColumns> (*read_binary_draws)(const std::string& path,
                                                   std::span<const WantedColumn>) = nullptr;
  std::function<void(Options&)> limit;  // may lower them, or throw InputError
  std::uint64_t most_swept_rows = kMostSweptRows;
  bool keep_samples = false;
  bool needs_only_table = false;    // so a batch keeps no more of a row than the screen and the CSV show
  bool needs_only_verdict = false;  // so a check finds no implied values and no questions
  bool changes_only_first = false;  // so a comparison takes the other scenario as it stands
  std::string journal;              // where a batch keeps its finished rows, or empty

  Named<std::string> recorded;              // the options below that an answer must store, to be given again
  std::vector<std::string> changed_before;  // by the what-ifs that its scenario has within it
  bool was_what_if = true;                  // unless those only added to it
  std::optional<StoredTable> stored_table;  // in place of `table`
  bool is_repeat = false;                   // so its settings are whole, and the scenario's own are ignored

  /// Reads one use of an option, or of any of the Settings. Throws InputError.
  void give(const std::string& name, const Given& given);
  void give(const std::string& name, const std::string& text, const Place& place = {});

  [[nodiscard]] Document scenario_in(const Given& given) const;
};

// These throw InputError.
const OptionHelp& option_named(const std::string& name);
int read_year(const Given& given);
ShardNumber read_shard_number(const Given& given);
Sharing read_sharing(const Given& given);
ColumnMapping read_column_mapping(const Given& given);
Assignment read_assignment(const Given& given);
Statement read_statement(const Given& given);
std::string read_file_name(const Given& given);

/// The options that say what to analyse, where Options::declare has those that say how to sample. An analysis takes
/// the ones that it names.
void declare_request_options(auto& add) {
  using namespace option_groups;
  using enum Arity;
  add({"scenario", "SCENARIO", kOperands, "A TOML file, or a name from 'giveortake list'"},
      [](Request& request, const Given& given) { request.scenario = request.scenario_in(given); });
  add({"other", "OTHER", kOperands, "The scenario to divide by"},
      [](Request& request, const Given& given) { request.other = request.scenario_in(given); });
  add({"claim", "CLAIM", kOperands, "As the press wrote it: 'under $6M', or 'cost=5.6M' to name an output"},
      [](Request& request, const Given& given) {
        request.recorded.emplace_back("claim", request.claim.emplace(given.text()));
      });
  add({"name", "TEXT", kClaim, "What to call the run"},
      [](Request& request, const Given& given) { request.run_name = trimmed(given.text()); });
  add({"said_by", "TEXT", kClaim, "Who made the claim"}, [](Request& request, const Given& given) {
    request.recorded.emplace_back("said_by", request.said_by = trimmed(given.text()));
  });
  add({"source", "TEXT", kClaim, "Where it was made"}, [](Request& request, const Given& given) {
    request.recorded.emplace_back("source", request.claim_source = trimmed(given.text()));
  });
  add({"rate", "RATE", kClaim, "As '1.1 USD/EUR' or '7.2 CNY/USD' (default: the mean of the claim's year)"},
      [](Request& request, const Given& given) { request.rate = given.text(); });
  add({"table", "TABLE.csv", kOperands, "A header, then a row for each run"},
      [](Request& request, const Given& given) {
        request.table = given.document ? *given.document : request.resolver.table(given.text());
      });
  add({"set", "NAME=VALUE", kWhatIfs, "Replace a value: x=1.1, or 'x=1.5 to 4'", kPairs},
      [](Request& request, const Given& given) { request.changes.set.push_back(read_assignment(given)); });
  add({"with", "SCENARIO", kWhatIfs, "Lay another scenario on top", kRepeated},
      [](Request& request, const Given& given) { request.changes.with.push_back(given.text()); });
  add({"as_of", "YEAR", kWhatIfs, "Take the dated values nearest to this year"},
      [](Request& request, const Given& given) { request.changes.as_of = read_year(given); });
  add({"given", "STATEMENT", kWhatIfs, "Evidence: 'price < 2', 'cost = 5.6M' or 'days = 50 to 70'", kRepeated},
      [](Request& request, const Given& given) { request.changes.given.push_back(read_statement(given)); });
  add({"draws", "FILE", kWhatIfs, "Your own joint samples, as CSV or HDF5"},
      [](Request& request, const Given& given) { request.draws = read_file_name(given); });
  add({"shared", "NAMES", kWhatIfs,
       "Inputs at one percentile in both, or in every row: none, all, or as pue,price:0.5", kList},
      [](Request& request, const Given& given) { request.shared = read_sharing(given); });
  add({"column", "HEADER=NAME", kTable, "Read that column as this name, or as 'NAME [UNIT]'", kPairs},
      [](Request& request, const Given& given) { request.columns.push_back(read_column_mapping(given)); });
  add({"carry", "HEADER", kTable, "Copy that column through", kRepeated},
      [](Request& request, const Given& given) { request.carry.push_back(given.text()); });
  add({"layout", "NAME", kTable, "How to read a known table: epoch, or a TOML file"},
      [](Request& request, const Given& given) {
        request.layout = TableLayout::named(read_file_name(given), request.resolver);
      });
  add({"where", "TEST", kTable, "Only the rows in which this holds, as 'as_of >= 2016'", kRepeated},
      [](Request& request, const Given& given) { request.where.push_back(given.text()); });
  add({"of", "OUTPUTS", kTable, "Only these outputs", kList},
      [](Request& request, const Given& given) { request.of = given.words; });
  add({"by", "COLUMN", kTable, "Also add up each value of this column, or each year of a date"},
      [](Request& request, const Given& given) { request.by = given.text(); });
  add({"against", "COLUMN", kTable, "The column of dates or numbers along which it grows"},
      [](Request& request, const Given& given) { request.against = given.text(); });
  add({"at", "VALUE", kTable, "Also read the trend off at this date or number"},
      [](Request& request, const Given& given) { request.at = given.text(); });
  add({"over", "NAME=VALUES", kTable, "As 'price=1 to 5' or 'grid=france,us'; two make a grid", kRepeated},
      [](Request& request, const Given& given) { request.over.push_back(given.text()); });
  add({"steps", "N", kTable, "Values in each range, with its ends (default 21)"},
      [](Request& request, const Given& given) {
        request.steps = WholeNumber{2, kMostSweptRows}.read(given);
      });
  add({"dry_run", "", kTable, "Show how each row would be read, and run none", kFlag},
      [](Request& request, const Given& given) { request.dry_run = true_or_false().read(given); });
  add({"resume", "", kTable, "Go on from the rows that an interrupted batch finished", kFlag},
      [](Request& request, const Given& given) { request.resume = true_or_false().read(given); });
  add({"shard", "I/N", kProcessor, "Run the I-th of N parts, for merge to join"},
      [](Request& request, const Given& given) { request.shard = read_shard_number(given); });
}

}  // namespace giveortake
