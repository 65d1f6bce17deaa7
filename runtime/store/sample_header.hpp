// The columns of a samples file.
#pragma once

#include "store/csv_reader.hpp"
#include "store/sample_files.hpp"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// Indices into `fixed_column_names`.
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

/// Which cell of a row holds what.
struct SampleHeader {
  struct Feature {
    std::size_t cell;
    std::size_t column; ///< In the table.
  };

  /// Moves the reader to the header's row. Adds the feature columns to `table`.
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
