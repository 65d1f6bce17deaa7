// A line of a program's output, as its words and its numbers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace apollo::tune {

struct PrintedNumber {
  bool operator<(const PrintedNumber &other) const {
    return value < other.value;
  }

  double value;
  std::string_view text;
  /// It has no point or exponent, so it is exact.
  bool is_whole;
  /// It has a unit of time, or follows words such as "elapsed time".
  bool is_time;
  /// So few digits that a timing could be the same in every run.
  bool is_coarse;
};

struct PrintedLine {
  /// It points into `text`.
  explicit PrintedLine(const std::string &text);

  const std::string *text;
  /// Without blanks and units of time, and with `#` for each number.
  std::string shape;
  std::vector<PrintedNumber> numbers;
};

} // namespace apollo::tune
