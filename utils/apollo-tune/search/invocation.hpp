// The command with one combination's values filled in.
#pragma once

#include "process/command.hpp"
#include "search/specification.hpp"

namespace apollo::tune {

struct Invocation : Command {
  std::string cost_file;
};

Invocation make_invocation(const Specification &specification,
                           const runtime::Point &point);

} // namespace apollo::tune
