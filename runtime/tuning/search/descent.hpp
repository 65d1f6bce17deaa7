// The search by attribute: varies one attribute of the best alternative at a
// time, and passes over values that two such groups have voted against.
//
// Unlike ADCL's, it never settles an attribute for good, because the best value
// may depend on the others. It goes through the stages of `Stage`, and back to
// `near` whenever one brings a clear gain.
#pragma once

#include "tuning/search/attribute_scores.hpp"

#include <cstdint>
#include <deque>
#include <optional>

namespace apollo::runtime {

/// How many values of an ordered attribute the first sweep starts with.
inline constexpr std::size_t coarse_values = 5;

class Descent final : public Strategy {
public:
  /// `budget` counts down the runs that are left. `weights` holds, if it is
  /// known, the share of the variation that each attribute has a part in. The
  /// heaviest go first, and the lightest stay fixed in the first sweep.
  Descent(const Space &space, const Measurements &measured,
          const std::size_t &budget, const std::vector<double> &weights = {});

  Batch plan() override;

private:
  enum class Stage : std::uint8_t {
    coarse, ///< Each attribute over its whole range.
    near,   ///< Each attribute's neighbouring or unbeaten values.
    pairs,  ///< Two attributes at once, to get along a valley.
    rivals, ///< The ordered attributes anew, for unordered values that lost.
    wide,   ///< The values that were passed over.
    finals  ///< Brute force on the best few.
  };

  struct Step {
    std::size_t attribute;
    /// Starts from the best alternative with this value, not the best of all.
    std::optional<Move> rival;
  };

  Batch start();
  Batch explore();
  Batch next_stage(std::size_t best);
  Batch untried_pairs(const Point &best) const;
  void queue_rivals(const Point &best);
  std::size_t anchor_of(const Step &step) const;
  void open_group(const Step &step);

  const Space &space;
  const Measurements &measured;
  const std::size_t &budget;
  std::vector<std::size_t> order; ///< Of the attributes that vary.
  AttributeScores scores;
  std::uint64_t starts = 0;
  Stage stage = Stage::coarse;
  std::size_t best_before_stage = 0;
  std::deque<Step> steps;
  std::optional<AttributeGroup> group;
};

} // namespace apollo::runtime
