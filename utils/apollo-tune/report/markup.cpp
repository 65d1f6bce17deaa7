#include "report/markup.hpp"

#include "report/formatting.hpp"
#include "report/style.hpp"
#include "store/text.hpp"
#include "terminal/table.hpp"

#include <cmath>
#include <filesystem>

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

void begin_page(Markup &out, const std::string &title) {
  out << "<!DOCTYPE html>\n"
         R"(<html lang="en"><head><meta charset="utf-8">)"
         R"(<meta name="viewport" content="width=device-width,initial-scale=1">)"
         R"(<meta http-equiv="Content-Security-Policy" )"
         R"(content="default-src 'none'; style-src 'unsafe-inline'">)"
         "\n<title>"
      << title << "</title>\n<style>" << style_sheet;
}

void check_page_name(const std::string &path) {
  const auto extension = std::filesystem::path(path).extension();
  if (extension != ".html" && extension != ".htm")
    throw std::runtime_error(path + ": the name of the page must end in .html");
}

} // namespace apollo::tune
