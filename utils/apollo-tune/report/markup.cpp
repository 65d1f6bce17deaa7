#include "report/markup.hpp"

#include "report/wording.hpp"
#include "terminal/table.hpp"

#include <cmath>

namespace apollo::tune {

Markup &Markup::operator<<(std::string_view text) {
  constexpr std::size_t most_bytes = 400;
  for (const char letter : printable(shortened(text, most_bytes))) {
    switch (letter) {
    case '&':
      html += "&amp;";
      break;
    case '<':
      html += "&lt;";
      break;
    case '>':
      html += "&gt;";
      break;
    case '"':
      html += "&quot;";
      break;
    default:
      html += letter;
    }
  }
  return *this;
}

Markup &Markup::operator<<(double number) {
  const long tenths = std::lround(std::abs(number) * 10);
  if (number < 0)
    html += '-';
  html += std::to_string(tenths / 10);
  if (tenths % 10 != 0)
    html += '.' + std::to_string(tenths % 10);
  return *this;
}

Markup &Markup::operator<<(std::size_t number) {
  html += std::to_string(number);
  return *this;
}

} // namespace apollo::tune
