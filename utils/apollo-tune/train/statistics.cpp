#include "train/statistics.hpp"

#include <algorithm>
#include <numeric>

namespace apollo::tune {

std::size_t fastest_of(const std::vector<Estimate> &estimates) {
  return std::min_element(estimates.begin(), estimates.end(),
                          [](const Estimate &a, const Estimate &b) {
                            return a.nanoseconds < b.nanoseconds;
                          }) -
         estimates.begin();
}

double median(std::vector<double> &values) {
  const auto middle =
      values.begin() + static_cast<std::ptrdiff_t>((values.size() - 1) / 2);
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

Estimate typical_time(std::vector<double> &times) {
  if (times.empty())
    return {};
  const auto count = static_cast<double>(times.size());
  const double middle = median(times);

  auto first = times.begin();
  auto last = std::partition(first, times.end(),
                             [&](double time) { return time <= 3 * middle; });
  // Two standard deviations above a fifth.
  if (static_cast<double>(times.end() - last) >
      (count / 5) + (0.8 * std::sqrt(count)))
    last = times.end();

  double mean = middle;
  if (last - first == 2 && std::max(first[0], first[1]) < 1.25 * middle) {
    // The lesser alone would favour a variant with two samples over three.
    mean = (first[0] + first[1]) / 2;
  } else if (last - first > 2) {
    const auto trimmed = (last - first + 4) / 5;
    std::nth_element(first, first + trimmed, last);
    first += trimmed;
    std::nth_element(first, last - trimmed, last);
    last -= trimmed;
    mean =
        std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
  }

  for (double &time : times)
    time = std::abs(time - middle);
  const double deviation = 1.75 * median(times) / middle;
  // A few samples may agree by luck.
  const double doubt = 0.15 / count;
  return {mean, std::hypot(deviation / std::sqrt(count), doubt), times.size()};
}

} // namespace apollo::tune
