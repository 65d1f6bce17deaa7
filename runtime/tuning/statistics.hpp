// Averages of timings. A disturbance only ever adds to a time, so they lean
// towards the lower values. All need at least one value.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

namespace apollo::runtime {

/// Of an even number of values, the lower of the two in the middle.
inline double lower_median(std::vector<double> values) {
  double *middle = &values[(values.size() - 1) / 2];
  std::nth_element(values.data(), middle, values.data() + values.size());
  return *middle;
}

struct TrimmedMean {
  double mean;
  std::size_t count; ///< Of the values that it is the mean of.
};

/// Leaves out the values above `factor` times the median.
inline TrimmedMean mean_without_outliers(std::vector<double> values,
                                         double factor) {
  std::sort(values.begin(), values.end());
  const double median = values[(values.size() - 1) / 2];
  values.erase(std::upper_bound(values.begin(), values.end(),
                                std::max(median, factor * median)),
               values.end());
  return {std::accumulate(values.begin(), values.end(), 0.0) /
              static_cast<double>(values.size()),
          values.size()};
}

} // namespace apollo::runtime
