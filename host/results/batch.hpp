// What `batch` found.
#pragma once

#include "base/records/spool.hpp"
#include "base/text.hpp"
#include "host/results/shard.hpp"

namespace giveortake {

struct BatchRow {
  std::string name;
  std::uint64_t line = 0;
  Named<std::string> carried;
  std::vector<std::string> with;
  std::vector<std::string> set;
  std::vector<std::string> fell_back;
  std::vector<std::string> ignored;
  std::string price_date;
  std::string error;
  std::optional<Result> result;  // none after an error, or in a dry run

  [[nodiscard]] std::string fell_back_listed() const { return listed(fell_back, ", "); }

  static void declare(auto& add) {
    using enum Measure;
    add(&BatchRow::name, "name", kNote, "the name of each row").named("run");
    add(&BatchRow::line, "line", kNote, "its line in the table");
    add(&BatchRow::carried, "carried", kNote, "its cells that were carried through").along("column");
    add(&BatchRow::with, "with", kNote, "the layers that it names").along("layer");
    add(&BatchRow::set, "set", kNote, "the values that it sets").along("assignment");
    add(&BatchRow::fell_back, "fell_back").named("empty_cells").along("empty_cell");
    add(&BatchRow::fell_back_listed, "fell_back", kNote, "its empty cells, which kept the scenario's values");
    add(&BatchRow::ignored, "ignored", kNote, "inputs that it sets, but that affect no output")
        .along("ignored_input");
    add(&BatchRow::price_date, "price_date", kNote, "the date of its prices");
    add(&BatchRow::error, "error", kNote, "why it did not run");
    add(&BatchRow::result, "result").unnamed();
  }
};

struct Batch {
  std::string title;
  std::string table;
  std::vector<std::string> unused_columns;
  std::optional<ShardNumber> shard;
  std::uint64_t identity = 0;
  Spool<BatchRow> rows;
  bool is_rehearsal = false;

  static void declare(auto& add) {
    add(&Batch::title, "title").named("batch_title");
    add(&Batch::table, "table");
    add(&Batch::unused_columns, "unused_columns").along("unused_column");
    add(&Batch::shard, "share").named("shard");
    add(&Batch::identity, "identity", Measure::kNote, "a checksum of all that its shards must have in common");
    add(&Batch::is_rehearsal, "is_rehearsal", Measure::kNote, "whether rows were read but not run").unprinted();
    add(&Batch::rows, "rows").unnamed().along("run").always();
  }
};

}  // namespace giveortake
