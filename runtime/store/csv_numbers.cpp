#include "store/csv_numbers.hpp"

#include "store/text.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr const char *grouping_advice =
    "may have a thousands separator; save the numbers without one";

std::string describe_cell(std::string_view cell, const std::string &column,
                          const char *cause) {
  return excerpt(cell) + " in the column " + excerpt(column) + ' ' + cause;
}

/// Whether a valid number is like `12.345` or `12,345`.
bool may_be_grouped(std::string_view number) {
  number.remove_prefix(number.front() == '-' ? 1 : 0);
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 &&
         number.front() != '0' && number.find_first_of("eE") == number.npos;
}

/// Whether a valid number is like `1.2E+05`, whose last digits are not given.
bool lacks_digits(std::string_view number) {
  const std::size_t mark = number.find_first_of(".,");
  const std::size_t letter = number.find_first_of("eE");
  if (mark == number.npos || letter == number.npos)
    return false;
  return parsed<std::size_t>(number.substr(
             letter + (number[letter + 1] == '+' ? 2 : 1))) > letter - mark - 1;
}

} // namespace

void CsvNumbers::reject(std::string_view cell, const std::string &column,
                        const char *cause) const {
  csv.reject(describe_cell(cell, column, cause));
}

double CsvNumbers::number(std::string_view cell, const std::string &column) {
  cell = trimmed(cell);
  if (cell.empty())
    csv.reject("the column " + excerpt(column) + " is empty");
  if (const auto whole = parsed<std::uint32_t>(cell))
    return *whole;

  std::string with_point(cell);
  std::replace(with_point.begin(), with_point.end(), ',', '.');
  const auto value = parsed<double>(with_point);
  if (!value)
    reject(cell, column,
           "is not a plain number (one without thousands separators or "
           "units, or an empty cell if it is missing)");
  if (!std::isfinite(*value))
    reject(cell, column, "is not finite; a missing value is an empty cell");

  Mark &mark = with_point == cell ? point : comma;
  if (mark.is_decimal || with_point.find('.') == with_point.npos)
    return *value;
  if (!may_be_grouped(cell)) {
    mark.is_decimal = true;
  } else if (mark.ambiguous_line == 0) {
    mark.ambiguous_line = csv.line();
    mark.ambiguity = describe_cell(cell, column, grouping_advice);
  }
  return *value;
}

std::uint64_t CsvNumbers::count(std::string_view cell,
                                const std::string &column, Rounding rounding) {
  cell = trimmed(cell);
  if (const auto whole = parsed<std::uint64_t>(cell))
    return *whole;
  const double value = number(cell, column);
  if (may_be_grouped(cell))
    reject(cell, column, grouping_advice);
  if (value < 0 || value != std::floor(value))
    reject(cell, column, "is not a whole number, 0 or more");
  if (value >= 0x1p64)
    reject(cell, column, "is too large");
  if (rounding == Rounding::refused && lacks_digits(cell))
    reject(cell, column,
           "has been rounded; save the column with all of its digits");
  return static_cast<std::uint64_t>(value);
}

void CsvNumbers::check_decimal_marks() const {
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  const bool expects_commas = csv.separator() == ';';
  const Mark &expected = expects_commas ? comma : point;
  const Mark &other = expects_commas ? point : comma;
  if (other.ambiguous_line != 0 && !other.is_decimal)
    throw StoreError(csv.path(), other.ambiguous_line, other.ambiguity);
  if (expected.ambiguous_line != 0 && !expected.is_decimal && other.is_decimal)
    throw StoreError(csv.path(), expected.ambiguous_line, expected.ambiguity);
}

} // namespace apollo::runtime
