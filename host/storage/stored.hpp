// What result, batch and shard files have in common.
#pragma once

#include "base/input_error.hpp"
#include "host/results/batch.hpp"
#include "host/results/variables.hpp"
#include "host/storage/hdf5.hpp"

namespace giveortake::stored {

using Texts = std::vector<std::string>;

/// `kind` is "result", "batch" or "shard". The checksum covers whatever else cannot be checked against the summary.
void write_identity(hid_t file, const char* kind, std::uint64_t checksum);
void write_settings(hid_t file, const Result& result, bool mixed_precision = false);
void write_variables(hid_t file, const std::vector<Variable>& variables);
void write_columns(hid_t file, const Result& result, const char* group, const char* dimension,
                   const Named<std::vector<double>>& columns);

/// Opens one of our files and calls `read(file, kind)`. Whatever goes wrong becomes one InputError.
void reading(const std::string& path, const std::function<void(hid_t, const std::string&)>& read);

template <class Values>
Values read(hid_t file, const std::string& name) {
  Array values = Values{};
  hdf5::read(hdf5::open_dataset(file, name), values);
  return std::get<Values>(std::move(values));
}

// These throw Altered.
void require_checksum(hid_t file, std::uint64_t checksum);
void require_variables(hid_t file, const std::vector<Variable>& variables);

}  // namespace giveortake::stored
