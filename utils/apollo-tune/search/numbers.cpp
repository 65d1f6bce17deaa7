#include "search/numbers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace apollo::tune {

std::string decimal_text(double number) {
  std::array<char, 400> text{};
  const auto end = std::to_chars(text.data(), text.data() + text.size(),
                                 number == 0 ? 0 : number, // Never "-0".
                                 std::chars_format::fixed);
  return {text.data(), end.ptr};
}

std::optional<double> parse_number(std::string_view text) {
  std::string plain(text.substr(text.substr(0, 1) == "+" ? 1 : 0));
  std::replace_if(
      plain.begin(), plain.end(),
      [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
  const char *end = plain.data() + plain.size();
  double number = 0;
  const auto [last, error] = std::from_chars(plain.data(), end, number);
  if (error != std::errc() || last != end || !std::isfinite(number))
    return std::nullopt;
  return number;
}

} // namespace apollo::tune
