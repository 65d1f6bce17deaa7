// Text for a terminal.
#pragma once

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

/// As printf would print it.
std::string formatted(const char *format, double number);
/// 0.1234 is "12.3%".
inline std::string percent(double share) {
  return formatted("%.1f%%", 100 * share);
}

/// Aligned columns. Cells are made printable.
class Table {
public:
  enum class Align : std::uint8_t { left, right };
  struct Heading {
    std::string title;
    Align align = Align::right;
  };

  explicit Table(const std::vector<Heading> &headings);

  /// Cells that a row lacks are empty.
  void add_row(std::vector<std::string> cells);
  void print(std::ostream &out) const;

private:
  std::vector<Align> alignments;
  std::vector<std::vector<std::string>> rows;
};

} // namespace apollo::tune
