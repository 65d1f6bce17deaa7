// Turns the arguments of apollo-c++ into a Clang command.
#pragma once

#include "request.hpp"

namespace apollo::cxx {

/// Throws if the offload target is unknown, or cannot be built for.
Arguments clang_command(const Request &request);

} // namespace apollo::cxx
