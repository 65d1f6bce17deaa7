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

struct Output {
  bool succeeded;
  /// The standard output, without the line breaks at its end.
  std::string text;
};

Output output_of(const Arguments &command);

/// Returns only by throwing.
[[noreturn]] void replace_process(Arguments command);

} // namespace apollo::cxx
