// Turns the arguments of apollo-c++ into a Clang command.
#pragma once

#include "process.hpp"

#include <filesystem>

namespace apollo::cxx {

/// `prefix` holds Apollo's bin, lib and include. Throws on a bad option.
Arguments clang_command(const Arguments &given,
                        const std::filesystem::path &prefix);

} // namespace apollo::cxx
