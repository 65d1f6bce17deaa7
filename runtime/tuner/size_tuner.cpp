#include "tuner/size_tuner.hpp"

#include <apollo/detail/routes.hpp>

#include <algorithm>
#include <limits>

namespace apollo::runtime {
namespace {

constexpr double seconds_between_samples = 1e-3;
constexpr double fewest_unmeasured_runs = 3;
constexpr double most_unmeasured_runs = 4096;
constexpr double clock_resolution = 1e-9;

double factor_between(std::uint64_t one, std::uint64_t other) {
  return static_cast<double>(std::max(one, other)) /
         static_cast<double>(std::min(one, other));
}

} // namespace

SizeTuner::SizeTuner(const std::vector<double> &least_seconds)
    : least_seconds(least_seconds), withdrawn(least_seconds.size()) {}

std::size_t SizeTuner::next(std::uint64_t size) {
  Race &race = class_of(size).race;
  for (std::size_t i = 0; i < least_seconds.size(); ++i)
    race.set_floor(i, least_seconds[i] / static_cast<double>(size));
  return race.next();
}

std::optional<SizeTuner::Grant>
SizeTuner::record(std::uint64_t size, std::size_t alternative, double seconds) {
  // Sizes differ within a class, so the race compares the cost of one item.
  const auto items = static_cast<double>(size);
  Race &race = class_of(size).race;
  race.record(alternative, std::max(seconds, clock_resolution) / items);

  const auto winner = race.leader();
  if (!winner || !race.is_settled())
    return std::nullopt;
  const double run_seconds = race.cost(*winner).value_or(0) * items;
  const double runs = std::clamp(seconds_between_samples / run_seconds,
                                 fewest_unmeasured_runs, most_unmeasured_runs);
  return Grant{*winner, static_cast<std::uint32_t>(runs), run_seconds};
}

void SizeTuner::accept(std::uint64_t size, const Grant &grant) {
  class_of(size).race.skip(grant.runs);
}

void SizeTuner::withdraw(std::size_t alternative) {
  withdrawn[alternative] = true;
  for (auto &[index, sizes] : classes)
    sizes.race.withdraw(alternative);
}

void SizeTuner::withdraw(std::size_t alternative, std::uint64_t size) {
  class_of(size).race.withdraw(alternative);
}

std::vector<SizeTuner::Winner> SizeTuner::winners() const {
  std::vector<Winner> result;
  for (const auto &[index, sizes] : classes) {
    const auto leader = sizes.race.leader();
    if (!leader)
      continue;
    if (!result.empty() && result.back().alternative == *leader)
      result.back().largest = sizes.largest;
    else
      result.push_back({sizes.smallest, sizes.largest, *leader});
  }
  return result;
}

SizeTuner::SizeClass &SizeTuner::class_of(std::uint64_t size) {
  const unsigned index = detail::size_class(size);
  auto found = classes.find(index);
  if (found == classes.end())
    found = classes.emplace(index, SizeClass{new_race(size), size, size}).first;
  SizeClass &sizes = found->second;
  sizes.smallest = std::min(sizes.smallest, size);
  sizes.largest = std::max(sizes.largest, size);
  return sizes;
}

Race SizeTuner::new_race(std::uint64_t size) const {
  const Race *nearest = nullptr;
  double distance = std::numeric_limits<double>::infinity();
  for (const auto &[index, sizes] : classes) {
    const double factor = factor_between(size, sizes.largest);
    if (sizes.race.is_settled() && factor < distance) {
      nearest = &sizes.race;
      distance = factor;
    }
  }

  Race race(least_seconds.size());
  for (std::size_t i = 0; i < least_seconds.size(); ++i)
    if (withdrawn[i])
      race.withdraw(i);
  // Time grows with size, but no faster than in proportion. So a handicap
  // shrinks by at most the factor between the sizes.
  if (nearest != nullptr)
    for (std::size_t i = 0; i < least_seconds.size(); ++i)
      race.expect_handicap(i, nearest->handicap(i) / distance);
  return race;
}

} // namespace apollo::runtime
