// Estimates what alternatives cost at one size from their cost models,
// corrected by how wrong those proved at the sizes nearby.
#pragma once

#include "tuning/cost_model.hpp"
#include "tuning/race.hpp"

#include <cstddef>
#include <vector>

namespace apollo::runtime {

/// In size classes.
inline constexpr unsigned farthest_neighbour = 16;

/// How far one alternative's model was off, beside the leader's.
struct Correction {
  double logarithm = 0;
  double weight = 0; ///< About the number of trials behind it.
};

/// What a race at a size of `items` says about each model.
std::vector<Correction> corrections_from(const Race &race,
                                         const std::vector<CostModel> &models,
                                         double items, double seconds_per_item);

class Estimates {
public:
  Estimates(const std::vector<CostModel> &models, double items,
            double seconds_per_item)
      : models(models), items(items), seconds_per_item(seconds_per_item),
        sums(models.size()) {}

  /// `distance` is at most farthest_neighbour.
  void add(const std::vector<Correction> &corrections, unsigned distance);

  double seconds(std::size_t alternative) const;
  /// Over the leader, which takes `usual` seconds. While nothing is measured,
  /// one with less overhead gets the benefit of `least_per_item`.
  double ratio(std::size_t alternative, std::size_t leader, double usual,
               double least_per_item) const;
  /// Whether measurements, more than the model, stand behind it.
  bool is_informed(std::size_t alternative) const;
  /// Whether it has had no trial even at a distant size.
  bool is_unmeasured(std::size_t alternative) const;

private:
  const std::vector<CostModel> &models;
  double items;
  double seconds_per_item;
  std::vector<Correction> sums;
};

} // namespace apollo::runtime
