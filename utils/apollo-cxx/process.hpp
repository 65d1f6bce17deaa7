// Other programs. No argument passes through a shell.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace apollo::cxx {

using Arguments = std::vector<std::string>;

/// Its standard output, if it ran and succeeded.
std::optional<std::string> output_of(const Arguments &command);

/// Returns only by throwing.
[[noreturn]] void replace_process(const Arguments &command);

} // namespace apollo::cxx
