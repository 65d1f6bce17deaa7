// Small helpers for strings.
#pragma once

#include <optional>
#include <string>

namespace apollo::cxx {

inline bool starts_with(const std::string &text, const std::string &start) {
  return text.rfind(start, 0) == 0;
}

inline std::optional<std::string> after(const std::string &text,
                                        const std::string &start) {
  return starts_with(text, start) ? std::optional(text.substr(start.size()))
                                  : std::nullopt;
}

} // namespace apollo::cxx
