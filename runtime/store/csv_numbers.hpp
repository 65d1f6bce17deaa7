#pragma once

#include "store/csv_reader.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace apollo::runtime {

enum class Rounding : std::uint8_t { refused, allowed };

/// Reads the numbers of one CSV file, with decimal points or commas, and
/// refuses those that a spreadsheet has made ambiguous.
class CsvNumbers {
public:
  explicit CsvNumbers(const CsvReader &csv) : csv(csv) {}

  /// Finite. `column` is for messages.
  double number(std::string_view cell, const std::string &column);

  /// Whole and not negative. Spreadsheets round long ones to `1.23457E+11`.
  std::uint64_t count(std::string_view cell, const std::string &column,
                      Rounding rounding = Rounding::refused);

  /// Call at the end: `1.234` and `1,234` were read as fractions, which only
  /// the whole file can confirm.
  void check_decimal_marks() const;

private:
  struct Mark {
    bool is_decimal = false; ///< Some number can be read in no other way.
    std::size_t ambiguous_line = 0;
    std::string ambiguity; ///< The message for that line.
  };

  [[noreturn]] void reject(std::string_view cell, const std::string &column,
                           const char *cause) const;

  const CsvReader &csv;
  Mark point;
  Mark comma;
};

} // namespace apollo::runtime
