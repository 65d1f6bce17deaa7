#include "tuning/search/screening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::runtime {
namespace {

// Times the best cost.
constexpr double hopeless_factor = 8;

} // namespace

Screening::Screening(std::vector<Point> points, std::vector<double> guesses)
    : points(std::move(points)), guesses(std::move(guesses)),
      costs(this->points.size()) {}

Batch Screening::plan(std::size_t most) const {
  std::vector<std::pair<double, std::size_t>> untried;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double expected = cost(i);
    least = std::min(least, expected);
    if (!is_measured(i))
      untried.emplace_back(expected, i);
  }
  std::sort(untried.begin(), untried.end());

  Batch batch;
  for (const auto &entry : untried) {
    if (batch.size() == most || entry.first > hopeless_factor * least)
      break;
    // If the value is a very slow one, once is enough to find that out.
    if (std::none_of(batch.begin(), batch.end(), [&](std::size_t other) {
          return share_untried_value(entry.second, other);
        }))
      batch.push_back(entry.second);
  }
  return batch;
}

void Screening::tell(std::size_t alternative, double cost) {
  auto &known = costs[alternative];
  known = std::isfinite(cost) ? std::min(cost, known.value_or(cost)) : cost;
}

double Screening::cost(std::size_t alternative) const {
  if (const auto measured = costs[alternative])
    return *measured;
  const Batch ranked = ranking();
  if (ranked.empty())
    return guesses[alternative];

  const double hoped = cost(ranked.front()) / guesses[ranked.front()];
  const Point &point = points[alternative];
  double surprise = hoped;
  for (std::size_t attribute = 0; attribute < point.size(); ++attribute) {
    // A value that has met only bad company is not to be judged by it.
    const double own = least_surprise(attribute, point[attribute]);
    if (own < hopeless_factor * hoped)
      surprise *= std::pow(own / hoped, 1 / static_cast<double>(point.size()));
  }
  return std::max(surprise * guesses[alternative],
                  blamed_cost(alternative, ranked));
}

Batch Screening::ranking() const {
  const auto measured = [&](auto i) { return costs[i].value_or(HUGE_VAL); };
  return cheapest_first(
      all_where(points.size(),
                [&](auto i) { return std::isfinite(measured(i)); }),
      measured);
}

/// The least cost over guess among those that have the value. Infinite if none
/// of them has succeeded.
double Screening::least_surprise(std::size_t attribute,
                                 std::size_t value) const {
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < points.size(); ++i)
    if (points[i][attribute] == value)
      least = std::min(least, costs[i].value_or(HUGE_VAL) / guesses[i]);
  return least;
}

/// The cost of a very slow alternative whose blame this one shares, or zero.
double Screening::blamed_cost(std::size_t alternative,
                              const Batch &ranked) const {
  const double limit = hopeless_factor * cost(ranked.front());
  const auto first_slow =
      std::find_if(ranked.begin(), ranked.end(),
                   [&](std::size_t other) { return cost(other) > limit; });
  for (auto slow = first_slow; slow != ranked.end(); ++slow) {
    std::size_t suspects = 0;
    std::size_t shared = 0;
    for (std::size_t i = 0; i < points[*slow].size(); ++i) {
      const std::size_t value = points[*slow][i];
      if (std::none_of(ranked.begin(), first_slow, [&](std::size_t fast) {
            return points[fast][i] == value;
          })) {
        ++suspects;
        shared += points[alternative][i] == value ? 1 : 0;
      }
    }
    if (suspects > 0 && shared == suspects)
      return cost(*slow);
  }
  return 0;
}

bool Screening::share_untried_value(std::size_t one, std::size_t other) const {
  for (std::size_t i = 0; i < points[one].size(); ++i)
    if (points[one][i] == points[other][i] &&
        !std::isfinite(least_surprise(i, points[one][i])))
      return true;
  return false;
}

} // namespace apollo::runtime
