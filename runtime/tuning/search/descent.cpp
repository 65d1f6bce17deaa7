#include "tuning/search/descent.hpp"

#include "tuning/search/brute_force.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

constexpr double little_weight = 0.02;
constexpr double deviations_of_clear_gain = 1.5;
constexpr std::size_t most_pair_moves = 12;
constexpr std::size_t most_rivals = 3;
constexpr std::size_t finalists = 5;
constexpr std::size_t runs_for_finals = 10;
constexpr std::uint64_t scattering_prime = 2654435761;

} // namespace

Descent::Descent(const Space &space, const Measurements &measured,
                 const std::size_t &budget, const std::vector<double> &weights)
    : space(space), measured(measured), budget(budget), scores(space) {
  const auto weight = [&](std::size_t attribute) {
    return weights.empty() ? 1 : weights[attribute];
  };
  order = cheapest_first(space.varying_attributes(),
                         [&](auto i) { return -weight(i); });
  for (const std::size_t attribute : order)
    if (weight(attribute) >= little_weight)
      steps.push_back({attribute, std::nullopt});
}

Batch Descent::plan() {
  if (starts == 0 || !measured.best())
    return start();
  while (stage != Stage::finals && budget > runs_for_finals) {
    Batch batch = explore();
    if (batch.size() > budget - runs_for_finals) {
      batch.resize(budget - runs_for_finals);
      stage = Stage::finals;
    }
    if (!batch.empty())
      return batch;
  }
  return BruteForce(measured, measured.ranking(finalists)).plan();
}

/// The centre. If that fails, its neighbours may too, so the next is far away.
Batch Descent::start() {
  Point point;
  for (const Attribute &attribute : space.attributes())
    point.push_back(attribute.is_ordered ? attribute.values / 2 : 0);
  if (starts > 0 && space.size() > 0)
    point = space.point(starts * scattering_prime % space.size());
  ++starts;
  const auto found = space.nearest(point, [&](std::size_t alternative) {
    return !measured.is_withdrawn(alternative);
  });
  return found ? Batch{*found} : Batch{};
}

Batch Descent::explore() {
  if (group) {
    if (Batch batch = group->plan(); !batch.empty())
      return batch;
    if (stage != Stage::rivals)
      scores.count_votes(*group, measured.noise());
    group.reset();
  }
  if (steps.empty())
    return next_stage(measured.ranking().front());
  open_group(steps.front());
  steps.pop_front();
  return {};
}

Batch Descent::next_stage(std::size_t best) {
  const double clear_gain = 1 + (deviations_of_clear_gain * measured.noise());
  const bool has_gained =
      stage == Stage::coarse || measured.is_withdrawn(best_before_stage) ||
      clear_gain * measured.cost(best) < measured.cost(best_before_stage);
  best_before_stage = best;
  stage = has_gained ? Stage::near
                     : static_cast<Stage>(static_cast<int>(stage) + 1);
  if (stage == Stage::pairs)
    return untried_pairs(space.point(best));
  if (stage == Stage::rivals)
    queue_rivals(space.point(best));
  else
    for (const std::size_t attribute : order)
      steps.push_back({attribute, std::nullopt});
  return {};
}

Batch Descent::untried_pairs(const Point &best) const {
  Batch batch;
  for (const std::size_t alternative : scores.pair_moves(best))
    if (batch.size() < most_pair_moves && measured.samples(alternative) == 0 &&
        !measured.is_withdrawn(alternative))
      batch.push_back(alternative);
  return batch;
}

void Descent::queue_rivals(const Point &best) {
  auto rivals = scores.rivals(best);
  rivals.resize(std::min(rivals.size(), most_rivals));
  for (const Move &rival : rivals)
    for (const std::size_t attribute : order)
      if (space.attributes()[attribute].is_ordered)
        steps.push_back({attribute, rival});
}

std::size_t Descent::anchor_of(const Step &step) const {
  const auto ranking = measured.ranking();
  if (step.rival)
    for (const std::size_t alternative : ranking)
      if (space.point(alternative)[step.rival->attribute] == step.rival->value)
        return alternative;
  return ranking.front();
}

void Descent::open_group(const Step &step) {
  const Point &anchor = space.point(anchor_of(step));
  const Attribute &axis = space.attributes()[step.attribute];
  const std::size_t current = anchor[step.attribute];
  const std::size_t last = axis.values - 1;
  // A second sample tells a slow neighbour from an outlier.
  const std::size_t samples = stage == Stage::near ? 2 : 1;

  AttributeGroup &added =
      group.emplace(space, measured, anchor, step.attribute);
  added.include(current, samples);
  if (!axis.is_ordered) {
    for (std::size_t value = 0; value <= last; ++value)
      if (stage == Stage::wide || !scores.is_beaten(step.attribute, value))
        added.include(value, samples);
  } else if (stage == Stage::near || stage == Stage::rivals) {
    added.include(current - std::min(stride_of(axis), current), samples);
    added.include(std::min(current + stride_of(axis), last), samples);
  } else {
    const std::size_t gaps =
        (stage == Stage::wide ? 2 : 1) * (coarse_values - 1);
    for (std::size_t i = 0; i <= gaps; ++i)
      added.include(((i * last) + (gaps / 2)) / gaps, samples);
  }
}

} // namespace apollo::runtime
