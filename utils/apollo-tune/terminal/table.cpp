#include "terminal/table.hpp"

#include "store/text.hpp"
#include "train/containers.hpp"

#include <algorithm>
#include <cstdio>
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

std::size_t characters_in(const std::string &text) {
  const auto starts_one = [](unsigned char byte) { return byte >> 6U != 0b10; };
  return std::count_if(text.begin(), text.end(), starts_one);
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

std::string formatted(const char *format, double number) {
  char text[64];
  std::snprintf(text, sizeof text, format, number);
  return text;
}

void print_table(std::ostream &out, const std::vector<Heading> &headings,
                 std::vector<Row> rows) {
  rows.insert(rows.begin(), mapped(headings, &Heading::title));
  std::vector<std::size_t> widths(headings.size());
  for (Row &row : rows) {
    row.resize(headings.size());
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], characters_in(row[column]));
    }
  }

  for (const auto &row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string gap(widths[column] - characters_in(row[column]), ' ');
      line += "  ";
      line += headings[column].align == Align::left ? row[column] + gap
                                                    : gap + row[column];
    }
    line.erase(line.find_last_not_of(' ') + 1);
    out << line << '\n';
  }
}

} // namespace apollo::tune
