// Text in a CSV cell, kept from being taken for anything else.
#pragma once

#include <string>
#include <string_view>

namespace apollo::runtime {

/// The cell for a stored text. It has a leading apostrophe if a spreadsheet or
/// pandas might see a formula, number, date, boolean or missing value in it,
/// and quotes if it needs them.
std::string text_cell(std::string_view text);

/// Without the spaces and tabs around it.
std::string_view trim_cell(std::string_view cell);

/// The text of a cell whose quotes are gone. Empty for a missing one too.
std::string_view cell_text(std::string_view cell);

} // namespace apollo::runtime
