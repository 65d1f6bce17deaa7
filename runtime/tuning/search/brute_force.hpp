// Measures contenders in rounds, and drops each as soon as it cannot be
// noticeably better than the leader.
#pragma once

#include "tuning/search/strategy.hpp"

#include <utility>

namespace apollo::runtime {

class BruteForce final : public Strategy {
public:
  BruteForce(const Measurements &measured, Batch contenders)
      : measured(measured), contenders(std::move(contenders)) {}

  Batch plan() override;

private:
  bool can_beat(std::size_t contender, std::size_t leader) const;

  const Measurements &measured;
  Batch contenders;
};

} // namespace apollo::runtime
