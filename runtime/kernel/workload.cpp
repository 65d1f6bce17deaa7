#include "kernel/workload.hpp"

#include "kernel/shared_threshold.hpp"

#include <algorithm>

namespace apollo::runtime {

bool Workload::is_restrained() const {
  const double seconds = work;
  return seconds > least_work_to_restrain &&
         seconds < threading_threshold().limit();
}

void Workload::update(const CostModel &variant, double items, double seconds) {
  work = static_cast<float>(
      std::max(items * variant.seconds_per_item(items, seconds), work / 2.0));
}

void Workload::add_to_trial(double items, double seconds) const {
  if (is_short())
    threading_threshold().record(
        {reinterpret_cast<std::uintptr_t>(this), items, seconds});
}

void Workload::pay_for_trials(const CostModel &variant, double items,
                              std::uint32_t launches) const {
  if (is_short())
    threading_threshold().earn(launches * variant.seconds(items, work / items));
}

bool Workload::is_short() const {
  const double seconds = work;
  return seconds > 0 && seconds < most_work_to_restrain;
}

} // namespace apollo::runtime
