#include "store/text.hpp"

#include "store/fingerprint.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace apollo::runtime {
namespace {

/// The length of the storable character at the start of `text`, or 0. The
/// ranges are those of table 3-7 of the Unicode standard.
std::size_t character_length(std::string_view text) {
  const auto byte = [&](std::size_t index) -> unsigned {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
  };
  const unsigned lead = byte(0);
  if (lead < 0x80)
    return (lead >= 0x20 && lead != 0x7F) || lead == '\t' || lead == '\n';
  if (lead < 0xC2 || lead > 0xF4)
    return 0;
  if ((lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xED && byte(1) > 0x9F) ||
      (lead == 0xF0 && byte(1) < 0x90) || (lead == 0xF4 && byte(1) > 0x8F))
    return 0;
  const std::size_t length = 2U + (lead >= 0xE0) + (lead >= 0xF0);
  for (std::size_t index = 1; index < length; ++index)
    if ((byte(index) & 0xC0U) != 0x80)
      return 0;
  return length;
}

std::string escape_within(std::string_view text, std::size_t most_bytes) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (result.size() + (length == 0 ? 4 : length) > most_bytes)
      break;
    if (length == 0)
      result += "\\x" + hex_digits(static_cast<unsigned char>(text[0]), 2);
    result += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

} // namespace

std::string storable_text(std::string_view text) {
  return is_storable(text) ? std::string(text)
                           : escape_within(text, most_text_bytes);
}

bool is_storable(std::string_view text) {
  if (text.size() > most_text_bytes)
    return false;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0)
      return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string excerpt(std::string_view text) {
  const std::string start = escape_within(text.substr(0, text.find('\n')), 60);
  return '"' + start + (start == storable_text(text) ? "\"" : "...\"");
}

std::string decimal_text(double number) {
  char digits[400];
  return {digits, std::to_chars(digits, std::end(digits),
                                number == 0 ? 0 : number, // Never "-0".
                                std::chars_format::fixed)
                      .ptr};
}

std::string number_text(double number) {
  // Whole numbers read better as 100000 than as 1e+05.
  if (number >= 1 && number < 1e15)
    return decimal_text(number);
  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), number).ptr};
}

std::optional<double> parse_number(std::string_view text) {
  std::string plain = lower_case(text.substr(starts_with(text, "+") ? 1 : 0));
  std::replace(plain.begin(), plain.end(), 'd', 'e');
  const auto number = parsed<double>(plain);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

double round_to_digits(double number, int digits) {
  char text[32];
  const auto end = std::to_chars(text, std::end(text), number,
                                 std::chars_format::scientific, digits - 1);
  std::from_chars(text, end.ptr, number);
  return number;
}

std::string Format::text() const {
  return std::string(name) + '-' + std::to_string(version);
}

std::string Format::describe_mismatch(std::string_view found) const {
  const std::string prefix = std::string(name) + '-';
  if (starts_with(found, prefix) &&
      parsed<unsigned>(found.substr(prefix.size())) > version)
    return "the format " + excerpt(found) +
           " is from a newer Apollo; this one reads " + text();
  return "the format is " + excerpt(found) + ", not " + text();
}

} // namespace apollo::runtime
