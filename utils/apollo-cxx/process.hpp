// Other programs. No argument passes through a shell.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace apollo::cxx {

using Arguments = std::vector<std::string>;

inline void append(Arguments &to, const Arguments &more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// Its standard output, if it ran and succeeded.
std::optional<std::string> output_of(const Arguments &command);

/// Returns only by throwing.
[[noreturn]] void replace_process(Arguments command);

} // namespace apollo::cxx
