#pragma once

#include "terminal/table.hpp"

#include <iostream>

namespace apollo::tune {

inline void warn(const std::string &message) {
  std::cerr << "apollo-tune: warning: " << printable(message) << '\n';
}

} // namespace apollo::tune
