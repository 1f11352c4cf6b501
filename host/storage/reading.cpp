#include <fmt/format.h>

#include "host/analyses/analysis.hpp"
#include "host/results/tabulation.hpp"
#include "host/storage/format.hpp"
#include "host/storage/storage.hpp"

namespace giveortake {
namespace {

using hdf5::Handle;

constexpr const char* kHowToMake = "a result is written by 'giveortake run SCENARIO -o FILE.h5'";

Handle open_ours(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) throw InputError("there is no such file", kHowToMake);
  if (has_broken_seal(path)) throw Altered::in("its bytes no longer match their checksum");
  if (!hdf5::has_signature(path)) throw InputError("this is not an HDF5 file, or cannot be read", kHowToMake);
  Handle file = hdf5::open_file(path);
  if (hdf5::text_attribute(file, "format") != kFormatName)
    throw InputError("this HDF5 file is not a giveortake result", kHowToMake);
  if (const std::uint64_t version = hdf5::integer_attribute(file, "format_version"); version != kFormatVersion) {
    throw InputError(
        fmt::format("it is in format version {}, and this program reads version {}", version, kFormatVersion),
        "use a newer giveortake");
  }
  return file;
}

/// Those that the record declares and the file has, with their dimensions but no values yet.
Dataset arrays_in(hid_t file, const Stored& stored) {
  Dataset found{.variables = declared_arrays(*stored.answer->record().schema)};
  std::erase_if(found.variables, [&](const Variable& variable) { return !stored.arrays.contains(variable.name); });
  for (const Variable& variable : found.variables) {
    for (const std::string& name : variable.dimensions) {
      if (found.dimensions.find(name) == nullptr)
        found.dimensions.emplace_back(name, hdf5::shape_of(hdf5::open_dataset(file, name)).at(0));
    }
    if (!std::ranges::equal(hdf5::shape_of(hdf5::open_dataset(file, variable.name)), found.shape_of(variable)))
      throw Altered::in("its '" + variable.name + "' does not fit its dimensions");
  }
  return found;
}

void read_record(hid_t file, const Stored& stored) {
  Dataset part = arrays_in(file, stored);
  const std::string row_dimension = row_dimension_of(*stored.answer->record().schema);
  const auto row_size =
      std::ranges::find(part.dimensions, row_dimension, [](const auto& entry) { return entry.first; });
  const std::size_t rows = row_size == part.dimensions.end() ? 0 : row_size->second;
  std::vector<Handle> arrays;
  for (const Variable& variable : part.variables) arrays.push_back(hdf5::open_dataset(file, variable.name));
  std::vector<Checksum> checksums(arrays.size());

  for_each_window(rows, [&](hdf5::Rows window) {
    std::size_t cells = 0;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      Variable& variable = part.variables[i];
      const bool is_by_row = std::ranges::count(variable.dimensions, row_dimension) > 0;
      if (!is_by_row && window.first > 0) continue;
      hdf5::read(arrays[i], variable.values, is_by_row ? window : hdf5::Rows{});
      add_values(variable.values, checksums[i]);
      cells += size_of(variable.values);
    }
    if (rows > 0) row_size->second = window.count;
    read_arrays(part, stored.answer->record());
    return cells;
  });
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    if (has_own_checksum(part.variables[i]) &&
        hdf5::text_attribute(arrays[i], "checksum") != std::to_string(checksums[i].end_text().value()))
      throw Altered::in("its '" + part.variables[i].name + "' no longer matches its checksum");
  }
}

/// Reads a group's columns in order of name, as `use(column, first row, values)`, after `begin(names, rows)`.
/// Returns the sum of their checksums.
template <class Begin, class Use>
std::uint64_t read_columns(hid_t file, const std::string& group, Begin begin, Use use) {
  const auto open = [&](const std::string& name) { return hdf5::open_dataset(file, group + "/" + name); };
  Texts names = hdf5::dataset_names(file, group);
  std::erase_if(names, [&](const std::string& name) {
    return hdf5::text_attribute(open(name), "CLASS") == "DIMENSION_SCALE";
  });
  if (names.empty()) return 0;
  const hsize_t rows = hdf5::shape_of(open(names[0])).at(0);
  begin(names, rows);
  std::uint64_t sum = 0;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const Handle array = open(names[column]);
    if (hdf5::shape_of(array) != std::vector{rows}) throw hdf5::Failure();
    Checksum checksum = Checksum().add(names[column]);
    for (hsize_t row = 0; row < rows; row += SampleColumns::kPieceRows) {
      Array values;
      hdf5::read(array, values, {row, SampleColumns::kPieceRows});
      add_values(values, checksum);
      use(column, row, std::get<Reals>(values));
    }
    sum += checksum.end_text().value();
  }
  return sum;
}

std::uint64_t read_samples(hid_t file, KeptSamples kept, Result& result) {
  using Names = const Texts&;
  using Values = const Reals&;
  const auto draws = std::make_shared<Draws>(Draws{result.draws_origin});
  const auto begin_draws = [&](Names names, hsize_t /*rows*/) {
    for (const std::string& name : names) draws->columns.push_back({name});
    result.draws = draws;
  };
  const auto add_draws = [&](std::size_t column, hsize_t /*row*/, Values values) {
    std::ranges::copy(values, std::back_inserter(draws->columns[column].values));
  };
  const auto begin_kept = [&](Names names, hsize_t rows) {
    if (kept == KeptSamples::kRead) result.kept = {names, rows};
  };
  const auto add_kept = [&](std::size_t column, hsize_t row, Values values) {
    if (kept == KeptSamples::kRead) result.kept.write(column, row, values);
  };
  return read_columns(file, "draws", begin_draws, add_draws) + read_columns(file, "samples", begin_kept, add_kept);
}

Stored read_file(const std::string& path, KeptSamples kept) {
  const Handle file = open_ours(path);
  Stored stored{blank_answer(hdf5::text_attribute(file, "kind"))};
  const std::string structure(Variable::kStructure);
  for (const std::string& name : hdf5::dataset_names(file, ".")) stored.arrays.insert(name);
  for (const std::string& name : hdf5::dataset_names(file, structure)) stored.arrays.insert(structure + name);
  const auto give_summary = [&](const Sink& sink) {
    hdf5::read_text(path, hdf5::open_dataset(file, "summary"), sink);
  };

  if (hdf5::has_member(file, structure)) {
    read_record(file, stored);
  } else {
    read_first_layout(file, collected(give_summary), stored);
  }
  Result* result = sampled_run_of(*stored.answer);
  const std::uint64_t of_columns = result != nullptr ? read_samples(file, kept, *result) : 0;
  if (stored.arrays.contains("summary") &&
      hdf5::text_attribute(file, "checksum") !=
          std::to_string(root_checksum(*stored.answer, give_summary) + of_columns))
    throw Altered::in("its contents no longer match their checksum");
  const std::optional<Provenance> made = stored.answer->provenance();
  if (made && (hdf5::integer_attribute(file, "seed") != made->seed ||
               hdf5::integer_attribute(file, "samples") != made->samples))
    throw Altered::in("its seed or sample count disagrees with its contents");
  return stored;
}

}  // namespace

Stored read_stored(const std::string& path, KeptSamples kept) {
  const hdf5::Access access;
  const auto damaged = [&] {
    return InputError("the file is damaged or cut short; copy it again, or run the scenario again", "", {path});
  };
  try {
    return read_file(path, kept);
  } catch (const Altered& error) {
    throw Altered(error.with_hint(), "", {path});
  } catch (const InputError& error) {
    throw InputError(error.with_hint(), "", {path});
  } catch (const hdf5::Failure&) {
    throw damaged();
  } catch (const std::out_of_range&) {
    throw damaged();
  }
}

Stored read_whole(const std::string& path, KeptSamples kept) {
  Stored stored = read_stored(path, kept);
  if (const Shard* part = stored.answer->as<Shard>()) {
    throw InputError(fmt::format("this is only shard {} of {}", part->shard.number, part->shard.count),
                     "join them all with 'giveortake merge'", {path});
  }
  return stored;
}

void skip_hdf5_cleanup_at_exit() { H5dont_atexit(); }

}  // namespace giveortake
