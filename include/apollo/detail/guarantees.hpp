// What a launch must ask before it replaces the team that a library would use.
#pragma once

#include <apollo/detail/float_environment.hpp>
#include <apollo/detail/kernel.hpp>

namespace apollo::detail {

/// If not, every loop with thread guarantees runs as written.
inline bool may_replace_team() {
  static const bool is_off = [](bool (*ask)()) {
    return ask == nullptr || ask();
  }(&tuning_is_off);
  return !is_off && has_default_float_environment();
}

} // namespace apollo::detail
