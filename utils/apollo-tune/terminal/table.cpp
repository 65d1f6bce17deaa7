#include "terminal/table.hpp"

#include "store/text.hpp"
#include "train/containers.hpp"

#include <algorithm>
#include <iostream>

namespace apollo::tune {
namespace {

/// The bytes of the first character, or 0 if it is a control character or is
/// not UTF-8.
std::size_t printable_length(std::string_view text) {
  for (std::size_t length = 1; length <= 4; ++length)
    if (const auto first = text.substr(0, length); runtime::is_storable(first))
      return first < " " || (first >= "\u0080" && first < "\u00A0") ? 0
                                                                    : length;
  return 0;
}

} // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    result += length != 0 ? text.substr(0, length) : "?";
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

void warn(const std::string &message) {
  std::cerr << "apollo-tune: warning: " << printable(message) << '\n';
}

void print_paragraph(const std::string &text) {
  constexpr std::size_t width = 80;
  std::cout << runtime::paragraph(printable(text), width);
}

void print_table(std::ostream &out, const std::vector<Heading> &headings,
                 std::vector<Row> rows) {
  rows.insert(rows.begin(), mapped(headings, &Heading::title));
  std::vector<std::size_t> widths(headings.size());
  for (Row &row : rows) {
    row.resize(headings.size());
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] =
          std::max(widths[column], runtime::characters_in(row[column]));
    }
  }

  for (const auto &row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string gap(
          widths[column] - runtime::characters_in(row[column]), ' ');
      line += "  ";
      line += headings[column].align == Align::left ? row[column] + gap
                                                    : gap + row[column];
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << line << '\n';
  }
}

} // namespace apollo::tune
