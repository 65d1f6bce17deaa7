// The columns of a samples file.
#pragma once

#include "store/csv_reader.hpp"
#include "store/sample_table.hpp"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// The columns that every file has, in the order in which they are written.
enum class FixedColumn : std::uint8_t {
  format,
  machine,
  mode,
  kernel,
  body_hash,
  location,
  func,
  default_variant,
  variant,
  num_indices,
  nanoseconds,
  launches,
  elapsed_ns,
};
inline constexpr std::array<std::string_view, 13> fixed_column_names = {
    "format",    "machine",     "mode",        "kernel",
    "body_hash", "location",    "func",        "default_variant",
    "variant",   "num_indices", "nanoseconds", "launches",
    "elapsed_ns"};

/// Which cell of a row holds what.
struct SampleHeader {
  struct Feature {
    std::size_t cell;
    std::size_t column; ///< In the table.
  };

  /// From the reader's present row. Adds the feature columns to `table`.
  SampleHeader(CsvReader &csv, SampleTable &table);

  std::size_t cell_of(FixedColumn column) const {
    return fixed[static_cast<std::size_t>(column)];
  }

  std::vector<std::string> names; ///< Empty for a column that is skipped.
  std::array<std::size_t, fixed_column_names.size()> fixed{};
  std::vector<std::size_t> instructions;
  std::vector<Feature> features;
};

/// The text of a cell of the present row, which must be storable.
std::string_view checked_text(const CsvReader &csv, std::size_t cell);

} // namespace apollo::runtime
