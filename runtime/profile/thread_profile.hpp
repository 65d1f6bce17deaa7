// Counts each thread's launches, and times a sample of them. Nothing here may
// be called unless the settings take a profile.
//
// A settled launch stays inline code. Its route counts down, so the number of
// such launches is read off the route afterwards.
#pragma once

#include "profile/launch_series.hpp"
#include "support/variant.hpp"

#include <apollo/detail/routes.hpp>

#include <functional>
#include <optional>
#include <vector>

namespace apollo::runtime {

/// Launches that should take about the same time.
struct LaunchKind {
  bool operator==(const LaunchKind &other) const {
    return loop == other.loop && size_class == other.size_class &&
           variant == other.variant;
  }

  /// A kernel's address, or without a variant a timer of the census.
  std::uint64_t loop;
  std::optional<Variant> variant = std::nullopt;
  unsigned size_class = 0;
};

struct LaunchTotal {
  LaunchKind kind;
  std::uint64_t launches;
  /// A thread of a team has its share of the team's.
  std::uint64_t nanoseconds;
  std::uint64_t bytes_moved;
  bool is_nested;
};

/// Of all threads, living or not. A kind may come several times.
std::vector<LaunchTotal> launch_totals();

/// Since the program was loaded, or this process was forked.
double seconds_of_run();

struct LaunchAccount;

class TimedLaunch {
public:
  explicit TimedLaunch(const LaunchKind &kind);
  TimedLaunch(const TimedLaunch &) = delete;
  TimedLaunch &operator=(const TimedLaunch &) = delete;
  ~TimedLaunch();

  /// Until then it counts only its bytes, as it may yet fall back to the host.
  void confirm() { is_confirmed = true; }

private:
  LaunchAccount &account;
  std::uint64_t bytes_before;
  bool is_confirmed = false;
  std::uint64_t start;
};

/// How many launches a route may take before one should be timed.
std::uint32_t launches_until_timed(const LaunchKind &kind);

/// Counts what the stub has done since note_routes. Call it before they change.
void count_routed_launches(const detail::Routes &routes);
/// `variant_at` gives nothing for launches that are counted as they run.
void note_routes(
    const detail::Routes &routes, std::uint64_t loop,
    const std::function<std::optional<Variant>(std::uint8_t)> &variant_at);

} // namespace apollo::runtime
