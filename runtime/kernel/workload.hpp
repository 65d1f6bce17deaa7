// What the threading threshold needs to know of one kernel at one size class.
#pragma once

#include "tuning/cost_model.hpp"

#include <atomic>
#include <cstdint>

namespace apollo::runtime {

class Workload {
public:
  /// Whether such launches are now kept to one thread.
  bool is_restrained() const;

  /// A launch of the variant with this model was timed.
  void update(const CostModel &variant, double items, double seconds);
  /// The same, during a trial of the threshold.
  void add_to_trial(double items, double seconds) const;
  /// So many launches use threads, or are kept from them. They pay for trials.
  void pay_for_trials(const CostModel &variant, double items,
                      std::uint32_t launches) const;

private:
  bool is_short() const;

  /// The seconds that one thread would take, erring high. Zero until a launch
  /// has been timed.
  std::atomic<float> work{0};
};

} // namespace apollo::runtime
