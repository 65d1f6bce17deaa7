#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace apollo::runtime {

/// The latest costs of one alternative.
class Samples {
public:
  void add(double cost) { recent[added++ % recent.size()] = cost; }
  void scale(double factor) {
    for (double &cost : recent)
      cost *= factor;
  }
  void clear() { added = 0; }
  bool empty() const { return added == 0; }
  std::size_t size() const { return std::min(added, recent.size()); }

  double lowest() const {
    return *std::min_element(recent.begin(), recent.begin() + size());
  }

  double lower_of_last_two() const {
    return std::min(recent[(added - 1) % recent.size()],
                    recent[(added > 1 ? added - 2 : 0) % recent.size()]);
  }

  /// The lower median: neither a cold first launch nor an interrupt moves it.
  double typical() const { return nth_lowest((size() - 1) / 2); }
  double upper_median() const { return nth_lowest(size() / 2); }

private:
  double nth_lowest(std::size_t n) const {
    auto sorted = recent;
    std::nth_element(sorted.begin(), sorted.begin() + n,
                     sorted.begin() + size());
    return sorted[n];
  }

  std::array<double, 5> recent{};
  std::size_t added = 0;
};

} // namespace apollo::runtime
