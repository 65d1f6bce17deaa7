// What the strings of C++17 lack. None of it depends on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace apollo::runtime {

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

/// Without the spaces and tabs around it.
inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t'))
    text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t'))
    text.remove_suffix(1);
  return text;
}

/// Changes only the letters of ASCII.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char &character : lower)
    if (character >= 'A' && character <= 'Z')
      character += 'a' - 'A';
  return lower;
}

template <class Texts>
std::string joined(const Texts &texts, std::string_view separator) {
  std::string list;
  for (const auto &text : texts)
    list.append(list.empty() ? "" : separator).append(text);
  return list;
}

/// Nothing unless all of `text` is one number.
template <class Number> std::optional<Number> parsed(std::string_view text) {
  Number number{};
  const char *end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(end - text.size(), end, number);
  return error == std::errc() && stop == end ? std::optional(number)
                                             : std::nullopt;
}

} // namespace apollo::runtime
