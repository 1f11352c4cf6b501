#include <fstream>

#include "host/results/tabulation.hpp"
#include "host/storage/format.hpp"
#include "host/storage/netcdf_writer.hpp"
#include "host/storage/storage.hpp"

namespace giveortake {
namespace {

using hdf5::Handle;
using hdf5::NetcdfWriter;

/// Those of `like`, but with all the rows.
std::map<std::string, Handle> add_arrays(NetcdfWriter& file, const Tabulation& tabulation, const Dataset& like) {
  std::map<std::string, Handle> arrays;
  for (const auto& [name, in_part] : like.dimensions) {
    const std::size_t size = name == tabulation.row_dimension() ? tabulation.rows() : in_part;
    if (const Variable* labels = like.find(name)) {
      arrays.emplace(name, file.add_coordinate(name, size, labels->values));
    } else {
      file.add_dimension(name, size);
    }
  }
  file.add_group(std::string(Variable::kStructure));
  for (const Variable& variable : like.variables) {
    if (!variable.is_coordinate())
      arrays.emplace(variable.name, file.add_array(variable.name, variable.dimensions, variable.values));
    file.set_attribute(arrays.at(variable.name), "long_name", variable.meaning);
    if (!variable.unit_array.empty()) file.set_attribute(arrays.at(variable.name), "units_in", variable.unit_array);
  }
  return arrays;
}

void write_arrays(NetcdfWriter& file, const Tabulation& tabulation) {
  const std::size_t rows = tabulation.rows();
  Dataset part = tabulation.part(0, std::min<std::size_t>(rows, 1));
  const std::map<std::string, Handle> arrays = add_arrays(file, tabulation, part);
  std::vector<Checksum> checksums(part.variables.size());
  for_each_window(rows, [&](hdf5::Rows window) {
    if (window.first > 0) part = tabulation.part(window.first, window.count);
    std::size_t cells = 0;
    for (std::size_t i = 0; i < part.variables.size(); ++i) {
      const Variable& variable = part.variables[i];
      const bool is_by_row = std::ranges::count(variable.dimensions, tabulation.row_dimension()) > 0;
      if (!is_by_row && window.first > 0) continue;
      file.write(arrays.at(variable.name), variable.values, is_by_row ? window : hdf5::Rows{});
      add_values(variable.values, checksums[i]);
      cells += size_of(variable.values);
    }
    return cells;
  });
  for (std::size_t i = 0; i < part.variables.size(); ++i) {
    if (has_own_checksum(part.variables[i]))
      file.set_attribute(arrays.at(part.variables[i].name), "checksum",
                         std::to_string(checksums[i].end_text().value()));
  }
}

/// `piece(column, first_row)` gives some of a column's values. Returns the sum of the columns' checksums.
template <class Piece>
std::uint64_t write_columns(NetcdfWriter& file, const Result& result, const std::string& group,
                            std::string dimension, const Texts& names, std::uint64_t rows, Piece piece) {
  file.add_group(group);
  if (names.empty()) return 0;
  while (std::ranges::count(names, dimension) > 0) dimension += "_";
  file.add_dimension(group + dimension, rows);
  std::map<std::string_view, std::string_view> units;
  for (const auto& [name, input] : result.inputs) units[name] = input.unit;
  for (const auto& [name, output] : result.outputs) units[name] = output.unit;

  std::uint64_t sum = 0;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const Handle array = file.add_array(group + names[column], {group + dimension}, {});
    // In symbols, since some readers turn "hours" and "days" into time spans.
    if (const std::string unit = Unit::parse(units.at(names[column])).str(); !unit.empty())
      file.set_attribute(array, "units", unit);
    Checksum checksum = Checksum().add(names[column]);
    for (std::uint64_t row = 0; row < rows;) {
      const Array values = piece(column, row);
      file.write(array, values, {row, size_of(values)});
      add_values(values, checksum);
      row += size_of(values);
    }
    sum += checksum.end_text().value();
  }
  return sum;
}

std::uint64_t write_samples(NetcdfWriter& file, const Result& result) {
  const std::uint64_t sum =
      write_columns(file, result, "samples/", "sample", result.kept.names(), result.kept.rows(),
                    [&](std::size_t column, std::uint64_t row) { return result.kept.piece(column, row); });
  if (!result.draws) return sum;
  Texts names;
  for (const Draws::Column& column : result.draws->columns) names.push_back(column.input);
  return sum + write_columns(file, result, "draws/", "draw", names, result.draws->rows(),
                             [&](std::size_t column, std::uint64_t row) {
                               const auto rest = std::span(result.draws->columns[column].values).subspan(row);
                               const auto some =
                                   rest.first(std::min<std::size_t>(rest.size(), SampleColumns::kPieceRows));
                               return std::vector(some.begin(), some.end());
                             });
}

/// Returns the root's checksum. A summary that no reader could hold is left out; the arrays have all that it has.
std::uint64_t write_summary(NetcdfWriter& file, const Answer& answer) {
  ScratchFile summary;
  const auto fits = [&] { return summary.size() <= NetcdfWriter::kLongestText; };
  answer.write_summary([&](std::string_view piece) {
    if (fits()) summary.append(piece);
  });
  if (fits()) file.add_text("summary", summary);
  return root_checksum(answer, [&](const Sink& sink) {
    if (fits()) summary.copy_to(sink);
  });
}

void write_provenance(NetcdfWriter& file, const Provenance& made) {
  file.set_attribute(file.root(), "version", made.version);
  file.set_attribute(file.root(), "title", made.title);
  file.set_attribute(file.root(), "seed", made.seed);
  file.set_attribute(file.root(), "seed_text", std::to_string(made.seed));  // R has no 64-bit integer
  file.set_attribute(file.root(), "samples", made.samples);
  file.set_attribute(file.root(), "sampler", made.sampler);
  file.set_attribute(file.root(), "precision", made.precision);
  file.set_attribute(file.root(), "device", made.device);
}

void write_file(const Answer& answer, TemporaryFile& target) {
  const hdf5::Access access;
  NetcdfWriter file(target);
  file.set_attribute(file.root(), "format", kFormatName);
  file.set_attribute(file.root(), "format_version", kFormatVersion);
  file.set_attribute(file.root(), "kind", answer.kind());
  if (const std::optional<Provenance> made = answer.provenance()) write_provenance(file, *made);
  write_arrays(file, Tabulation(answer.record()));
  std::uint64_t checksum = write_summary(file, answer);
  if (const Result* result = sampled_run_of(answer)) checksum += write_samples(file, *result);
  file.set_attribute(file.root(), "checksum", std::to_string(checksum));
  seal(target, file.close());
}

}  // namespace

void save(const Answer& answer, const OutputFile& file) {
  file.build([&](TemporaryFile& target) { write_file(answer, target); });
}

std::string hdf5_bytes(const Answer& answer) {
  TemporaryFile target(ScratchFile::folder());
  write_file(answer, target);
  std::ifstream file(target.path(), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace giveortake
