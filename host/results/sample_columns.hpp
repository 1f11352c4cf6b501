#pragma once

#include "base/records/keyed.hpp"
#include "base/scratch_file.hpp"

namespace giveortake {

/// Joint samples, a column for each name. Many are kept in a scratch file. Copies share them.
class SampleColumns {
 public:
  SampleColumns() = default;
  SampleColumns(std::vector<std::string> names, std::uint64_t rows);

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

  void write(std::size_t column, std::uint64_t first_row, std::span<const double> values);
  /// Up to kPieceRows of them, from that row on.
  [[nodiscard]] std::vector<double> piece(std::size_t column, std::uint64_t first_row) const;
  /// A whole column. Throws std::out_of_range if there is none of that name.
  std::vector<double> operator[](const std::string& name) const;

  static constexpr std::uint64_t kPieceRows = 1 << 17;
  /// Enough for the default of most scenarios, which then need no disk.
  static constexpr std::size_t kMostBytesInMemory = 32 << 20;

 private:
  [[nodiscard]] std::vector<double> read(std::size_t column, std::uint64_t first_row, std::uint64_t rows) const;

  std::vector<std::string> names_;
  std::uint64_t rows_ = 0;
  std::shared_ptr<ScratchFile> file_;
};

}  // namespace giveortake
