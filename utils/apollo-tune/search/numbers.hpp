// Numbers as commands take them and print them, whatever the locale.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace apollo::tune {

/// From here on, not every whole number is a double.
inline constexpr double first_inexact_number = 0x1p53;

/// The shortest spelling without an exponent that reads back the same.
std::string decimal_text(double number);

/// Of a text that is one finite number, as C or Fortran prints it.
std::optional<double> parse_number(std::string_view text);

} // namespace apollo::tune
