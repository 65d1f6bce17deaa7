#include "kernel/shared_threshold.hpp"

#include "support/watch.hpp"

namespace apollo::runtime {

template <class Change> void SharedThreshold::update(Change change) {
  const std::lock_guard lock(mutex);
  const bool was_restrained = restraint.settled_limit() > 0;
  change();
  if (restraint.limit() != current_limit)
    current_limit = restraint.limit();
  if (was_restrained != (restraint.settled_limit() > 0))
    ++changes;
  if (restraint.is_in_trial() != trial_is_on) {
    trial_is_on = restraint.is_in_trial();
    close_routes();
  }
}

double SharedThreshold::settled_limit() {
  const std::lock_guard lock(mutex);
  return restraint.settled_limit();
}

void SharedThreshold::earn(double seconds) {
  update([&] { restraint.earn(seconds); });
}

void SharedThreshold::record(const TimedRun &run) {
  update([&] { restraint.record(run); });
}

void SharedThreshold::count_run() {
  update([&] { restraint.count_run(); });
}

} // namespace apollo::runtime
