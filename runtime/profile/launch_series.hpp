// Estimates the time of like launches from a sample of them. It has no clock,
// and no floating-point arithmetic, which the application may trap.
#pragma once

#include <cstdint>

namespace apollo::runtime {

class LaunchSeries {
public:
  std::uint64_t launches() const { return counted + untimed; }
  std::uint64_t nanoseconds() const { return total + (untimed * mean()); }
  /// Zero if the next launch is to be timed. A long one always is.
  std::uint64_t launches_until_timed() const {
    return untimed < interval ? interval - untimed : 0;
  }

  void add_untimed(std::uint64_t count) { untimed += count; }
  /// It stands for the untimed launches before it too.
  void add_timed(std::uint64_t elapsed);

private:
  std::uint64_t mean() const { return counted == 0 ? 0 : total / counted; }

  std::uint64_t counted = 0;
  std::uint64_t total = 0;
  std::uint64_t untimed = 0;
  std::uint64_t interval = 0;
};

} // namespace apollo::runtime
