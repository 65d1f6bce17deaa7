// What a launch must ask before it replaces the team that a library would use.
#pragma once

#include <apollo/detail/float_environment.hpp>
#include <apollo/detail/kernel.hpp>
#include <apollo/detail/launcher.hpp>
#include <apollo/detail/omp_team.hpp>

namespace apollo::detail {

/// If not, every loop with thread guarantees runs as written.
inline bool may_replace_team() {
  static const bool is_off = [](bool (*ask)()) {
    return ask == nullptr || ask();
  }(&tuning_is_off);
  return !is_off && has_default_float_environment();
}

/// Whether this launch could count on an order that its plan does not keep.
template <class Kernel, bool PromisesOrder>
[[gnu::always_inline]] inline bool
may_depend_on_order([[maybe_unused]] const Segment &segment,
                    [[maybe_unused]] typename Kernel::Body &body) {
  if (Launcher<Kernel>::may_need_order() && would_have_one_thread())
    return true;
  if constexpr (PromisesOrder)
    return !Launcher<Kernel>::is_independent(segment, body);
  else
    return false;
}

} // namespace apollo::detail
