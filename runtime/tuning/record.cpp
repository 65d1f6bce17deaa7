#include "tuning/record.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

namespace apollo::runtime {
namespace {

constexpr double acceptable_factor = 1.1;
// In measurements: enough to outweigh one stray, but not a run's findings.
constexpr std::uint32_t most_weight_of_past = 3;

double storable_cost(double logarithm) {
  return std::clamp(std::exp(logarithm), std::numeric_limits<double>::min(),
                    std::numeric_limits<double>::max());
}

void blend(Timing &past, const Timing &now) {
  const double weight = std::min(past.measurements, most_weight_of_past);
  past.cost = storable_cost(((weight * std::log(past.cost)) +
                             (now.measurements * std::log(now.cost))) /
                            (weight + now.measurements));
  past.measurements +=
      std::min(now.measurements,
               std::numeric_limits<std::uint32_t>::max() - past.measurements);
}

} // namespace

bool are_comparable(const Problem &one, const Problem &other) {
  return one.tag == other.tag &&
         one.coordinates.size() == other.coordinates.size();
}

bool operator==(const Problem &one, const Problem &other) {
  return one.tag == other.tag && one.coordinates == other.coordinates;
}

bool operator<(const Problem &one, const Problem &other) {
  const std::size_t dimensions = one.coordinates.size();
  const std::size_t other_dimensions = other.coordinates.size();
  return std::tie(one.tag, dimensions, one.coordinates) <
         std::tie(other.tag, other_dimensions, other.coordinates);
}

const Timing *Record::timing_of(std::string_view alternative) const {
  for (const Timing &timing : timings)
    if (timing.alternative == alternative)
      return &timing;
  return nullptr;
}

bool Record::accepts(std::string_view alternative) const {
  const Timing *own = timing_of(alternative);
  const Timing *best = timing_of(winner);
  return own != nullptr && best != nullptr &&
         own->cost <= acceptable_factor * best->cost;
}

std::optional<double> Record::log_slowdown_from(const Record &other) const {
  double sum = 0;
  double weights = 0;
  for (const Timing &ours : timings)
    if (const Timing *theirs = other.timing_of(ours.alternative)) {
      const double weight = std::min(ours.measurements, theirs->measurements);
      sum += weight * (std::log(ours.cost) - std::log(theirs->cost));
      weights += weight;
    }
  return weights > 0 ? std::optional(sum / weights) : std::nullopt;
}

void Record::absorb(const Record &newer) {
  // Otherwise a run on a busy machine would favour all that it did not try.
  const double shift = newer.log_slowdown_from(*this).value_or(0);
  for (Timing &timing : timings) {
    timing.cost = storable_cost(std::log(timing.cost) + shift);
    if (const Timing *now = newer.timing_of(timing.alternative))
      blend(timing, *now);
  }
  for (const Timing &timing : newer.timings)
    if (timing_of(timing.alternative) == nullptr)
      timings.push_back(timing);

  // A former winner that was left out may no longer exist.
  if (newer.timing_of(winner) == nullptr ||
      timing_of(newer.winner)->cost <= timing_of(winner)->cost)
    winner = newer.winner;
}

} // namespace apollo::runtime
