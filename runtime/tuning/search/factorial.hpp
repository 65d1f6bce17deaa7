// Measures the corners of a space to learn which attributes matter, and then
// searches by attribute, those first. The nearest alternative stands in for a
// corner that does not exist, and one further inside for a corner that fails.
#pragma once

#include "tuning/search/descent.hpp"
#include "tuning/search/effects.hpp"

#include <optional>

namespace apollo::runtime {

class Factorial final : public Strategy {
public:
  /// `budget` counts down the runs that are left.
  Factorial(const Space &space, const Measurements &measured,
            const std::size_t &budget);

  Batch plan() override;
  std::vector<Share> shares() const override { return explained; }

private:
  std::optional<std::size_t> stand_in(const Levels &levels,
                                      std::size_t inset) const;
  Batch usable_corners();
  Batch unsure(const Batch &corners) const;
  void analyse(const Batch &corners);

  const Space &space;
  const Measurements &measured;
  const std::size_t &budget;
  std::vector<std::size_t> factors; ///< The attributes that vary.
  std::vector<Levels> design;
  struct Corner {
    std::optional<std::size_t> alternative;
    std::size_t tries = 0;
  };
  std::vector<Corner> chosen; ///< For each run of the design.
  std::vector<Share> explained;
  std::optional<Descent> descent;
};

} // namespace apollo::runtime
