// The process's one ThreadingThreshold, which any thread may use.
#pragma once

#include "support/immortal.hpp"
#include "tuning/threading_threshold.hpp"

#include <atomic>
#include <cstdint>
#include <mutex>

namespace apollo::runtime {

class SharedThreshold {
public:
  double limit() const { return current_limit; }
  bool is_in_trial() const { return trial_is_on; }
  /// Changes when routes that were opened before no longer suit.
  std::uint32_t version() const { return changes; }
  std::uint32_t trials() const { return trials_ended; }
  double settled_limit();

  void earn(double seconds);
  void record(const TimedRun &run);
  void count_run();

private:
  template <class Change> void update(Change change);

  std::mutex mutex;
  ThreadingThreshold threshold;
  std::atomic<double> current_limit{0};
  std::atomic<bool> trial_is_on{false};
  std::atomic<std::uint32_t> changes{0};
  std::atomic<std::uint32_t> trials_ended{0};
};

inline SharedThreshold &threading_threshold() {
  return immortal<SharedThreshold>();
}

} // namespace apollo::runtime
