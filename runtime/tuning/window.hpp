// All short runs of a few milliseconds, whatever their kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace apollo::runtime {

struct TimedRun {
  /// The same for runs whose items take alike: a kernel at one size class.
  std::uintptr_t workload;
  double items;
  double seconds;
};

class Window {
public:
  void add(const TimedRun &run);

  std::size_t size() const { return runs.size(); }
  double seconds() const { return total; }

  struct Comparison {
    /// This window's time over the other's, for the same work.
    double ratio;
    /// The longest usual run of that work, in either.
    double longest;
  };
  /// Nothing if the two have too little work in common.
  std::optional<Comparison> compare_with(const Window &other) const;

private:
  std::vector<TimedRun> runs;
  double total = 0;
};

} // namespace apollo::runtime
