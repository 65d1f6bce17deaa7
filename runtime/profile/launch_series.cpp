#include "profile/launch_series.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

/// Reading the clock twice then costs under a thousandth.
constexpr std::uint64_t nanoseconds_between_timings = 100'000;
constexpr std::uint64_t most_untimed = 8192;
/// An interruption counts once, and not for each launch that it stands for.
constexpr std::uint64_t largest_surprise = 8;

} // namespace

void LaunchSeries::add_timed(std::uint64_t elapsed) {
  total +=
      elapsed +
      (untimed * (counted == 0
                      ? elapsed
                      : std::min(elapsed, largest_surprise * (mean() + 1))));
  counted += untimed + 1;
  untimed = 0;

  const std::uint64_t usual = std::min(
      {counted / 4, most_untimed, nanoseconds_between_timings / (mean() + 1)});
  // A fixed period could meet the same patch of a cycle every time.
  constexpr std::uint64_t golden_section = 0x9E3779B97F4A7C15;
  interval = (usual / 2) + (((counted * golden_section) >> 32U) % (usual + 1));
}

} // namespace apollo::runtime
