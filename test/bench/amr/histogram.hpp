// How often each size of patch or launch occurred, for the summary of a run.
#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

namespace amr {

class Histogram {
public:
  struct Bin {
    std::size_t size;
    long count;
  };

  Histogram() = default;
  explicit Histogram(const std::vector<Bin> &bins) {
    for (const auto &[size, count] : bins)
      add(size, count);
  }

  /// Those that are not empty.
  std::vector<Bin> bins() const {
    std::vector<Bin> result;
    for (std::size_t size = 0; size < counts.size(); ++size)
      if (counts[size] != 0)
        result.push_back({size, counts[size]});
    return result;
  }

  void add(std::size_t size, long count = 1) {
    if (size >= counts.size())
      counts.resize(size + 1);
    counts[size] += count;
  }

  long total() const {
    return std::accumulate(counts.begin(), counts.end(), 0L);
  }

  /// From 0, the smallest size, to 4, the largest. There must be one.
  std::size_t quartile(int which) const {
    std::size_t size = 0;
    for (long rank = (total() - 1) * which / 4; rank >= counts[size]; ++size)
      rank -= counts[size];
    return size;
  }

private:
  std::vector<long> counts;
};

inline Histogram launch_sizes;

} // namespace amr
