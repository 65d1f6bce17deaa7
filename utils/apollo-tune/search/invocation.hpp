// The command with one combination's values filled in.
#pragma once

#include "search/specification.hpp"

namespace apollo::tune {

struct Invocation {
  std::vector<std::string> arguments; ///< The program first.
  /// Changes to the inherited environment. Nothing unsets the variable.
  std::vector<std::pair<std::string, std::optional<std::string>>> environment;
  std::string cost_file;
};

Invocation make_invocation(const Specification &specification,
                           const runtime::Point &point);

/// For a person to paste into a shell. Apollo itself never does.
std::string shell_line(const Invocation &invocation);

} // namespace apollo::tune
