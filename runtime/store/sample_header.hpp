// The columns of a samples file.
#pragma once

#include "store/csv_reader.hpp"
#include "store/sample_files.hpp"
#include "support/index_of.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// Which cell of a row holds what.
struct SampleHeader {
  struct Feature {
    std::size_t cell;
    std::size_t column; ///< In the table.
  };

  /// Moves the reader to the header's row. Adds the feature columns to `table`.
  SampleHeader(CsvReader &csv, SampleTable &table);

  std::size_t cell_of(std::string_view name) const {
    return index_of(names, name);
  }

  std::vector<std::string> names; ///< Empty for a column that is skipped.
  std::vector<std::size_t> instructions;
  std::vector<Feature> features;
};

/// The text of a cell of the present row, which must be storable.
std::string_view checked_text(const CsvReader &csv, std::size_t cell);

} // namespace apollo::runtime
