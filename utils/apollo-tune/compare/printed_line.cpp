#include "compare/printed_line.hpp"

#include "support/containers.hpp"
#include "support/strings.hpp"

#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

namespace apollo::tune {
namespace {

constexpr std::size_t most_digits_if_coarse = 3;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// The bytes of "µ" count too.
bool is_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalpha(byte) != 0 || byte >= 0x80;
}

/// Zero unless `rest` starts with one, as in ` ms` or ` (s)`.
std::size_t length_of_time_unit(std::string_view rest) {
  const std::size_t start = std::min(rest.find_first_not_of(" ("), rest.size());
  std::size_t end = start;
  while (end < rest.size() && is_letter(rest[end]))
    ++end;
  constexpr std::array<std::string_view, 12> units{
      "s",  "sec", "secs", "second", "seconds", "ms",
      "us", "µs",  "ns",   "min",    "msec",    "usec"};
  return runtime::contains(units, rest.substr(start, end - start)) ? end : 0;
}

/// "time" by itself may be the simulation's.
bool ends_with_wall_time(std::string_view before) {
  std::string letters;
  for (const char letter : runtime::lower_case(before))
    if (is_letter(letter))
      letters += letter;
  return runtime::any_of(
      std::array<std::string_view, 8>{"elapsed", "elapsedtime", "wallclock",
                                      "wallclocktime", "walltime", "runtime",
                                      "cputime", "totaltime"},
      [&](std::string_view name) {
        return letters.size() >= name.size() &&
               letters.substr(letters.size() - name.size()) == name;
      });
}

std::size_t significant_digits_of(std::string_view number) {
  number = number.substr(0, number.find_first_of("eE"));
  number.remove_prefix(
      std::min(number.find_first_of("123456789"), number.size()));
  return std::count_if(number.begin(), number.end(), is_digit);
}

} // namespace

PrintedLine::PrintedLine(const std::string &text) : text(&text) {
  std::size_t last_number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    if (!is_digit(rest[rest[0] == '-' && rest.size() > 1 ? 1 : 0])) {
      if (std::isspace(static_cast<unsigned char>(rest[0])) == 0)
        shape += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    double value = HUGE_VAL;
    const std::string_view number = rest.substr(
        0, std::from_chars(rest.data(), rest.data() + rest.size(), value).ptr -
               rest.data());
    rest.remove_prefix(number.size());
    const std::size_t unit = length_of_time_unit(rest);
    rest.remove_prefix(unit);
    numbers.push_back(
        {value, number, number.find_first_of(".eE") == std::string_view::npos,
         unit != 0 ||
             ends_with_wall_time(std::string_view(shape).substr(last_number)),
         significant_digits_of(number) <= most_digits_if_coarse});
    shape += '#';
    last_number = shape.size();
  }
}

} // namespace apollo::tune
