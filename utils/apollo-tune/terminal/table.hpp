// Text for a terminal.
#pragma once

#include "store/figures.hpp"

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::tune {

/// `text` with a `?` for each control character and stray byte, so that names
/// from a file cannot steer the terminal.
std::string printable(std::string_view text);

void warn(const std::string &message);

/// On standard output, made printable and wrapped.
void print_paragraph(const std::string &text);

using runtime::formatted;
using runtime::percent;

enum class Align : std::uint8_t { left, right };
struct Heading {
  std::string title;
  Align align = Align::right;
};
using Row = std::vector<std::string>;

/// In aligned columns. Cells are made printable; those a row lacks are empty.
void print_table(std::ostream &out, const std::vector<Heading> &headings,
                 std::vector<Row> rows);

} // namespace apollo::tune
