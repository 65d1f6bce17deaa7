#pragma once

#include <cstdlib>
#include <string>

namespace apollo::runtime {

void warn(const std::string &message);

/// For when going on would give a wrong answer.
[[noreturn]] void fail(const std::string &message, int status = EXIT_FAILURE);

} // namespace apollo::runtime
