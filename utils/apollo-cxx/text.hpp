// Small helpers for strings.
#pragma once

#include <optional>
#include <sstream>
#include <string>
#include <vector>

namespace apollo::cxx {

inline bool starts_with(const std::string &text, const std::string &start) {
  return text.rfind(start, 0) == 0;
}

inline std::optional<std::string> after(const std::string &text,
                                        const std::string &start) {
  return starts_with(text, start) ? std::optional(text.substr(start.size()))
                                  : std::nullopt;
}

inline std::vector<std::string> split(const std::string &text, char separator) {
  std::vector<std::string> parts;
  std::istringstream rest(text);
  for (std::string part; std::getline(rest, part, separator);)
    parts.push_back(part);
  return parts;
}

} // namespace apollo::cxx
