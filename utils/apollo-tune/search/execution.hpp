#pragma once

#include "process/outcome.hpp"
#include "search/invocation.hpp"

namespace apollo::tune {

/// Runs the command to its end, its time-out, or until the descriptor `stop`
/// can be read, and then ends all that it started. Only for a process that has
/// no other job: it changes the environment and signals, and ends all children.
RunOutcome execute(const Specification &specification,
                   const Invocation &invocation, int stop);

} // namespace apollo::tune
