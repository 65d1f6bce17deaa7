// Times a loop that runs as written, for the profile. This may come before the
// user's text, so it includes no standard header.
#pragma once

#include <apollo/detail/context.hpp>
#include <apollo/detail/interface.hpp>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

// Weak, because a program built without the plugin does not link the runtime.

/// Null if no profile is being taken.
[[gnu::weak]] APOLLO_EXPORT void *
start_loop_timer(unsigned long long timer) noexcept;
[[gnu::weak]] APOLLO_EXPORT void stop_loop_timer(void *running) noexcept;

} // namespace APOLLO_INTERFACE

class LoopTimer {
public:
  /// `timer` is the loop's in the census, or zero if it is not there.
  explicit LoopTimer(unsigned long long timer) noexcept {
    if (!is_on_device && !is_analysed() && timer != 0)
      running = start_loop_timer(timer);
  }
  LoopTimer(const LoopTimer &) = delete;
  LoopTimer &operator=(const LoopTimer &) = delete;
  ~LoopTimer() {
    if (!is_on_device && !is_analysed() && running != nullptr)
      stop_loop_timer(running);
  }

  /// So that `if (const LoopTimer timer{1}) {} else` times one statement.
  explicit operator bool() const { return false; }

private:
  static constexpr bool is_on_device = in_device_code();

  void *running = nullptr;
};

} // namespace apollo::detail
