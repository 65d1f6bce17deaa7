// Averages that withstand interrupts and cold launches.
#include "train/costs.hpp"

#include <algorithm>
#include <numeric>

namespace apollo::tune {
namespace {

struct Average {
  double mean;
  double error;
};

/// The error is Tukey and McLaughlin's, from the winsorised variance. It shows
/// when the times have two modes, as at the edge of a cache.
Average trimmed_mean(std::vector<double>::iterator first,
                     std::vector<double>::iterator last) {
  const auto trimmed = (last - first + 4) / 5;
  std::nth_element(first, first + trimmed, last);
  const double least = first[trimmed];
  std::nth_element(first + trimmed, last - trimmed - 1, last);
  const double most = last[-trimmed - 1];

  const auto kept = static_cast<double>(last - first - (2 * trimmed));
  const double mean =
      std::accumulate(first + trimmed, last - trimmed, 0.0) / kept;
  double squares = 0;
  for (auto time = first; time != last; ++time) {
    const double deviation = std::clamp(*time, least, most) - mean;
    squares += deviation * deviation;
  }
  return {mean, std::sqrt(squares) / kept};
}

} // namespace

Estimate typical_time(std::vector<double> times) {
  if (times.empty())
    return {};
  const auto count = static_cast<double>(times.size());
  const double middle = lower_median(times);

  const auto first = times.begin();
  auto last = std::partition(first, times.end(),
                             [&](double time) { return time <= 3 * middle; });
  // Two standard deviations above a fifth.
  if (static_cast<double>(times.end() - last) >
      (count / 5) + (0.8 * std::sqrt(count)))
    last = times.end();

  Average average{middle, 0};
  if (last - first > 2)
    average = trimmed_mean(first, last);
  else if (last - first == 2 && std::max(first[0], first[1]) < 1.25 * middle)
    // The lesser alone would favour a variant with two samples over three.
    average.mean = (first[0] + first[1]) / 2;

  // Trimming leaves a few samples no variance, but they still have deviations.
  for (double &time : times)
    time = std::abs(time - middle);
  const double error =
      std::max(average.error, 1.5 * lower_median(times) / std::sqrt(count));
  // And they may agree by luck, the more so if others were left out.
  const double left_out = static_cast<double>(times.end() - last) / count;
  const double uncertainty = (0.15 + (2 * left_out * left_out)) / count;
  return {average.mean, std::hypot(error / average.mean, uncertainty),
          times.size()};
}

} // namespace apollo::tune
