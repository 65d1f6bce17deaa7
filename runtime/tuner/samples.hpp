#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace apollo::runtime {

/// The latest costs of one alternative.
class Samples {
public:
  void add(double cost) { recent[added++ % recent.size()] = cost; }
  /// Keeps the lower of the latest cost and this one.
  void lower_latest(double cost) {
    double &latest = recent[(added - 1) % recent.size()];
    latest = std::min(latest, cost);
  }
  void clear() { added = 0; }
  bool empty() const { return added == 0; }

  double lowest() const {
    return *std::min_element(recent.begin(), recent.begin() + size());
  }

  /// The lower median: neither a cold first launch nor an interrupt moves it.
  double typical() const {
    auto sorted = recent;
    auto *middle = sorted.begin() + ((size() - 1) / 2);
    std::nth_element(sorted.begin(), middle, sorted.begin() + size());
    return *middle;
  }

private:
  std::size_t size() const { return std::min(added, recent.size()); }

  std::array<double, 5> recent{};
  std::size_t added = 0;
};

} // namespace apollo::runtime
