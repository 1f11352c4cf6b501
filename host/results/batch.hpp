// What `batch` found.
#pragma once

#include "base/records/spool.hpp"
#include "base/text.hpp"
#include "host/results/shard.hpp"

namespace giveortake {

struct BatchRow {
  FIELD(std::string, name, kNote, "the name of each row", StoredAs{"run"});
  FIELD(std::uint64_t, line, kNote, "its line in the table") = 0;
  FIELD(Named<std::string>, carried, kNote, "its cells that were carried through", Along{"column"});
  FIELD(std::vector<std::string>, with, kNote, "the layers that it names", Along{"layer"});
  FIELD(std::vector<std::string>, set, kNote, "the values that it sets", Along{"assignment"});
  FIELD(std::vector<std::string>, fell_back, StoredAs{"empty_cells"}, Along{"empty_cell"});
  DERIVED_FIELD(fell_back_listed, kNote, "its empty cells, which kept the scenario's values", KeyedAs{"fell_back"})
  FIELD(std::vector<std::string>, ignored, kNote, "inputs that it sets, but that affect no output",
        Along{"ignored_input"});
  FIELD(std::string, price_date, kNote, "the date of its prices");
  FIELD(std::string, error, kNote, "why it did not run");
  FIELD(std::optional<Result>, result, StoredAs{""}, kAlways);  // none after an error, or in a dry run

  [[nodiscard]] std::string fell_back_listed() const { return listed(fell_back, ", "); }
};

struct Batch {
  FIELD(std::string, title, StoredAs{"batch_title"});
  FIELD(std::string, table);
  FIELD(std::vector<std::string>, unused_columns, Along{"unused_column"});
  FIELD(std::optional<ShardNumber>, shard, KeyedAs{"share"}, StoredAs{"shard"});
  FIELD(std::uint64_t, identity, kNote, "a checksum of all that its shards must have in common") = 0;
  FIELD(bool, is_rehearsal, kNote, "whether rows were read but not run", kUnprinted) = false;
  FIELD(std::vector<std::string>, warnings, kNote, "what to know of the table as a whole",
        StoredAs{"batch_warnings"}, Along{"batch_warning"});
  FIELD(Spool<BatchRow>, rows, StoredAs{""}, Along{"run"}, kAlways);
};

}  // namespace giveortake
