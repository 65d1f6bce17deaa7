#include "tuning/estimates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr auto by_distance(double kept_per_class) {
  std::array<double, farthest_neighbour + 1> kept{1};
  for (std::size_t i = 1; i < kept.size(); ++i)
    kept[i] = kept[i - 1] * kept_per_class;
  return kept;
}

constexpr double weight_of_model = 0.1;
constexpr auto weights_kept = by_distance(0.7);
/// Overheads that were guessed wrong make a correction fade with distance.
constexpr auto corrections_kept = by_distance(0.94);
constexpr double most_trials_that_count = 3;
/// A spell in which other programs took the cores must not ban threads from
/// all sizes.
constexpr double largest_correction = 6;

/// A time that is mostly overhead says little about other sizes.
double share_of_work(const CostModel &model, double items,
                     double seconds_per_item) {
  return 1 - (model.fixed / model.seconds(items, seconds_per_item));
}

} // namespace

std::vector<Correction> corrections_from(const Race &race,
                                         const std::vector<CostModel> &models,
                                         double items,
                                         double seconds_per_item) {
  const CostModel &leader = models[race.leader()];
  std::vector<Correction> corrections(models.size());
  double &weight_of_leader = corrections[race.leader()].weight;
  for (std::size_t i = 0; i < models.size(); ++i) {
    const Race::Standing &standing = race.standing(i);
    if (standing.ratios.empty() || standing.is_stale)
      continue;
    const double guessed = models[i].seconds(items, seconds_per_item) /
                           leader.seconds(items, seconds_per_item);
    const double trials = std::min(static_cast<double>(standing.ratios.size()),
                                   most_trials_that_count);
    const double work =
        std::min(share_of_work(models[i], items, seconds_per_item),
                 share_of_work(leader, items, seconds_per_item));
    corrections[i] = {
        std::log(std::clamp(race.ratio(i) / guessed, 1 / largest_correction,
                            largest_correction)),
        trials * work * work};
    weight_of_leader = std::max(weight_of_leader, corrections[i].weight);
  }
  return corrections;
}

void Estimates::add(const std::vector<Correction> &corrections,
                    unsigned distance) {
  const double kept = weights_kept[distance];
  const double faded = corrections_kept[distance];
  for (std::size_t i = 0; i < corrections.size(); ++i) {
    sums[i].logarithm +=
        kept * corrections[i].weight * faded * corrections[i].logarithm;
    sums[i].weight += kept * corrections[i].weight;
  }
}

double Estimates::seconds(std::size_t alternative) const {
  const Correction &sum = sums[alternative];
  return models[alternative].seconds(items, seconds_per_item) *
         std::exp(sum.logarithm / (sum.weight + weight_of_model));
}

double Estimates::ratio(std::size_t alternative, std::size_t leader,
                        double usual, double least_per_item) const {
  const double likely = seconds(alternative) / seconds(leader);
  if (is_informed(alternative) ||
      models[alternative].fixed >= models[leader].fixed / 4)
    return likely;
  return std::min(likely,
                  models[alternative].seconds(items, least_per_item) / usual);
}

bool Estimates::is_informed(std::size_t alternative) const {
  return sums[alternative].weight > 4 * weight_of_model;
}

bool Estimates::is_unmeasured(std::size_t alternative) const {
  return sums[alternative].weight < weight_of_model / 10;
}

} // namespace apollo::runtime
