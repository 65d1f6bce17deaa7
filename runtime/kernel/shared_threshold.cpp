#include "kernel/shared_threshold.hpp"

#include "support/watch.hpp"

namespace apollo::runtime {

template <class Change> void SharedThreshold::update(Change change) {
  const std::lock_guard lock(mutex);
  const bool was_restrained = threshold.settled_limit() > 0;
  change();
  if (threshold.limit() != current_limit)
    current_limit = threshold.limit();
  if (was_restrained != (threshold.settled_limit() > 0))
    ++changes;
  if (threshold.is_in_trial() != trial_is_on) {
    trial_is_on = threshold.is_in_trial();
    trials_ended = threshold.trials();
    close_routes();
  }
}

double SharedThreshold::settled_limit() {
  const std::lock_guard lock(mutex);
  return threshold.settled_limit();
}

void SharedThreshold::earn(double seconds) {
  update([&] { threshold.earn(seconds); });
}

void SharedThreshold::record(const TimedRun &run) {
  update([&] { threshold.record(run); });
}

void SharedThreshold::count_run() {
  update([&] { threshold.count_run(); });
}

} // namespace apollo::runtime
