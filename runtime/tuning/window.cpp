#include "tuning/window.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

/// A run that is slower than this, beside its workload's median, was
/// interrupted.
constexpr double largest_slowdown = 4;
/// So that one interruption does not fill a window.
constexpr double longest_counted = 0.5e-3;
constexpr double least_share_in_common = 0.75;

double per_item_of(const TimedRun &run) { return run.seconds / run.items; }

/// One for each workload, in order.
struct Sum : TimedRun {
  double usual_seconds;
};

std::vector<Sum> sums_of(std::vector<TimedRun> runs) {
  std::sort(runs.begin(), runs.end(), [](const auto &one, const auto &other) {
    return one.workload != other.workload
               ? one.workload < other.workload
               : per_item_of(one) < per_item_of(other);
  });
  std::vector<Sum> sums;
  for (auto first = runs.begin(); first != runs.end();) {
    const auto last = std::find_if(first, runs.end(), [&](const TimedRun &run) {
      return run.workload != first->workload;
    });
    const TimedRun median = first[(last - first - 1) / 2];
    Sum &sum = sums.emplace_back(Sum{{median.workload, 0, 0}, median.seconds});
    for (; first != last; ++first) {
      sum.items += first->items;
      sum.seconds +=
          std::min(first->seconds,
                   largest_slowdown * per_item_of(median) * first->items);
    }
  }
  return sums;
}

double seconds_of(const std::vector<Sum> &sums) {
  double seconds = 0;
  for (const Sum &sum : sums)
    seconds += sum.seconds;
  return seconds;
}

} // namespace

void Window::add(const TimedRun &run) {
  runs.push_back(run);
  total += std::min(run.seconds, longest_counted);
}

std::optional<Window::Comparison>
Window::compare_with(const Window &other) const {
  const std::vector<Sum> ours = sums_of(runs), theirs = sums_of(other.runs);
  double in_common = 0, at_our_speed = 0, at_their_speed = 0, longest = 0;
  auto their = theirs.begin();
  for (const Sum &our : ours) {
    their = std::find_if(their, theirs.end(), [&](const Sum &sum) {
      return sum.workload >= our.workload;
    });
    if (their == theirs.end() || their->workload != our.workload)
      continue;
    in_common += our.seconds + their->seconds;
    at_our_speed += (our.items + their->items) * per_item_of(our);
    at_their_speed += (our.items + their->items) * per_item_of(*their);
    longest = std::max({longest, our.usual_seconds, their->usual_seconds});
  }
  if (at_our_speed <= 0 || at_their_speed <= 0 ||
      in_common <
          least_share_in_common * (seconds_of(ours) + seconds_of(theirs)))
    return std::nullopt;
  return Comparison{at_our_speed / at_their_speed, longest};
}

} // namespace apollo::runtime
