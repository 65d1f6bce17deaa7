// Text in a CSV cell, kept from being taken for anything else.
#pragma once

#include "store/text.hpp"

#include <string>
#include <string_view>

namespace apollo::runtime {

inline constexpr std::size_t most_csv_cells = 4096; ///< In a row.

/// The cell for a stored text. It has a leading apostrophe if a spreadsheet or
/// pandas might see a formula, number, date, boolean or missing value in it,
/// and quotes if it needs them.
std::string text_cell(std::string_view text);

inline bool is_blank_cell(std::string_view cell) {
  return trimmed(cell).empty();
}

/// The text of a cell whose quotes are gone. Empty for a missing one too.
std::string_view cell_text(std::string_view cell);

} // namespace apollo::runtime
