#include "tuning/search/factorial.hpp"

#include "support/containers.hpp"

#include <algorithm>
#include <limits>

namespace apollo::runtime {
namespace {

constexpr std::size_t budget_per_corner = 5;
constexpr std::size_t most_corners = 64;
constexpr std::size_t tries_per_corner = 2;
// An outlier that could distort the shares is among the dearest corners.
constexpr std::size_t repeated_corners = 4;

} // namespace

Factorial::Factorial(const Space &space, const Measurements &measured,
                     const std::size_t &budget)
    : space(space), measured(measured), budget(budget),
      factors(space.varying_attributes()),
      design(corner_design(factors.size(),
                           std::min(budget / budget_per_corner, most_corners))),
      chosen(design.size()) {}

Batch Factorial::plan() {
  if (!descent) {
    const Batch corners = usable_corners();
    if (Batch batch = unsure(corners); !batch.empty())
      return batch;
    analyse(corners);
  }
  return descent ? descent->plan() : Batch();
}

std::optional<std::size_t> Factorial::stand_in(const Levels &levels,
                                               std::size_t inset) const {
  Point corner(space.attributes().size());
  for (std::size_t i = 0; i < factors.size(); ++i) {
    const std::size_t last = space.attributes()[factors[i]].values - 1;
    const std::size_t steps = inset * ((last + 2) / 4);
    corner[factors[i]] = levels[i] > 0 ? last - steps : steps;
  }
  return space.nearest(corner, [&](std::size_t alternative) {
    return !measured.is_withdrawn(alternative);
  });
}

Batch Factorial::usable_corners() {
  Batch corners;
  for (std::size_t run = 0; run < design.size(); ++run) {
    auto &[alternative, tries] = chosen[run];
    if (alternative && measured.is_withdrawn(*alternative))
      alternative.reset();
    if (!alternative && tries < tries_per_corner)
      alternative = stand_in(design[run], tries++);
    if (alternative && !contains(corners, *alternative))
      corners.push_back(*alternative);
  }
  return corners;
}

Batch Factorial::unsure(const Batch &corners) const {
  Batch batch;
  for (const std::size_t corner : corners)
    if (measured.samples(corner) == 0)
      batch.push_back(corner);
  if (!batch.empty())
    return batch;

  const auto dearest = [&](auto corner) { return -measured.cost(corner); };
  for (const std::size_t corner :
       cheapest_first(corners, dearest, repeated_corners))
    if (measured.samples(corner) == 1)
      batch.push_back(corner);
  return batch;
}

void Factorial::analyse(const Batch &corners) {
  std::vector<Levels> runs;
  std::vector<double> costs;
  for (const std::size_t corner : corners) {
    Levels &levels = runs.emplace_back();
    for (const std::size_t factor : factors) {
      const auto value = static_cast<double>(space.point(corner)[factor]);
      const auto last =
          static_cast<double>(space.attributes()[factor].values - 1);
      levels.push_back((2 * value / last) - 1);
    }
    costs.push_back(measured.cost(corner));
  }
  // In a fraction of the corners, interactions cannot be told from each other.
  const bool is_full =
      factors.size() < std::numeric_limits<std::size_t>::digits &&
      design.size() == std::size_t{1} << factors.size();
  explained = shares_of_variation(runs, costs, is_full);

  std::vector<double> weights(space.attributes().size());
  for (Share &share : explained)
    for (std::size_t &attribute : share.attributes) {
      attribute = factors[attribute];
      weights[attribute] += share.share;
    }
  descent.emplace(space, measured, budget, weights);
}

} // namespace apollo::runtime
