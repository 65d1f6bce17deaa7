#include "store/figures.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <sstream>

namespace apollo::runtime {
namespace {

bool continues_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace

std::string formatted(const char *format, double number) {
  char text[64];
  std::snprintf(text, sizeof text, format, number);
  return text;
}

std::string three_digits(double number) {
  return formatted(std::abs(number) < 999.5 ? "%.3g" : "%.0f", number);
}

std::string duration_text(double seconds) {
  if (seconds == 0)
    return "0 s";
  for (const char *unit : {" s", " ms", " µs", " ns"}) {
    if (std::abs(seconds) >= 0.9995)
      return three_digits(seconds) + unit;
    seconds *= 1000;
  }
  return three_digits(seconds) + " ps";
}

std::string count_text(double count) {
  std::string digits = formatted("%.0f", count);
  for (std::size_t end = digits.size(); end > 3; end -= 3)
    digits.insert(end - 3, ",");
  return digits;
}

std::string bytes_text(double bytes) {
  for (const char *unit : {" B", " kB", " MB", " GB"}) {
    if (bytes < 999.5)
      return three_digits(bytes) + unit;
    bytes /= 1000;
  }
  return three_digits(bytes) + " TB";
}

std::size_t characters_in(std::string_view text) {
  return text.size() -
         std::count_if(text.begin(), text.end(), continues_character);
}

std::string shortened(std::string_view text, std::size_t most_bytes) {
  if (text.size() <= most_bytes)
    return std::string(text);
  std::size_t head = most_bytes / 2;
  std::size_t tail = text.size() - (most_bytes - head - 1);
  while (head > 0 && continues_character(text[head]))
    --head;
  while (tail < text.size() && continues_character(text[tail]))
    ++tail;
  return std::string(text.substr(0, head))
      .append("…")
      .append(text.substr(tail));
}

std::string paragraph(std::string_view text, std::size_t width,
                      std::size_t indent, std::size_t hanging) {
  std::istringstream words{std::string(text)};
  std::string lines(indent, ' ');
  std::size_t column = indent;
  bool is_first = true;
  for (std::string word; words >> word; is_first = false) {
    const std::size_t length = characters_in(word);
    if (!is_first && column + length >= width) {
      column = indent + hanging;
      lines.append("\n").append(column, ' ');
    } else if (!is_first) {
      lines += ' ';
      ++column;
    }
    lines += word;
    column += length;
  }
  return lines + '\n';
}

} // namespace apollo::runtime
