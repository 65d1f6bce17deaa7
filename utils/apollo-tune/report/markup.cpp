#include "report/markup.hpp"

#include "report/formatting.hpp"
#include "store/text.hpp"
#include "terminal/table.hpp"

#include <cmath>

namespace apollo::tune {

Markup &Markup::operator<<(std::string_view text) {
  constexpr std::size_t most_bytes = 400;
  constexpr std::string_view special = "&<>\"";
  constexpr const char *entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  for (const char letter : printable(shortened(text, most_bytes))) {
    if (const auto index = special.find(letter); index != special.npos)
      html += entities[index];
    else
      html += letter;
  }
  return *this;
}

Markup &Markup::operator<<(double number) {
  html += runtime::number_text(std::round(number * 10) / 10);
  return *this;
}

Markup &Markup::operator<<(std::size_t number) {
  html += std::to_string(number);
  return *this;
}

} // namespace apollo::tune
