// Turns off the inline paths of host launches while the runtime must see them.
#pragma once

#include <apollo/detail/kernel.hpp>
#include <apollo/detail/routes.hpp>

namespace apollo::runtime {

/// Closes the routes of all threads. The epoch stays even: see launch_tuned.
inline void close_routes() { detail::routing_epoch.add(2); }

inline bool is_watching(std::uint8_t reasons) {
  return (detail::watching.load() & reasons) != 0;
}

inline void watch(detail::Watch reason, bool is_on) {
  std::uint8_t reasons = detail::watching.load();
  while (((reasons & reason) != 0) != is_on)
    if (detail::watching.replace(reasons, reasons ^ reason))
      return close_routes();
}

} // namespace apollo::runtime
