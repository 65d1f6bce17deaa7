// The profile as APOLLO_REPORT=1 prints it.
#pragma once

#include "store/profile_file.hpp"

#include <cstddef>
#include <string>

namespace apollo::runtime {

/// Of standard error's terminal, or else what COLUMNS says, or else 100.
std::size_t terminal_width();

std::string table_of(const Profile &profile, std::size_t width);
std::string hints_of(const Profile &profile, std::size_t width);

} // namespace apollo::runtime
