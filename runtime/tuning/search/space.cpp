#include "tuning/search/space.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <utility>

namespace apollo::runtime {

Space::Space(std::vector<Attribute> attributes, std::vector<Point> all_points)
    : axes(std::move(attributes)), points(std::move(all_points)) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!std::equal(points[i].begin(), points[i].end(), axes.begin(),
                    axes.end(), [](std::size_t value, const Attribute &axis) {
                      return value < axis.values;
                    }))
      throw std::invalid_argument("an alternative lies outside its space");
    if (!index.emplace(points[i], i).second)
      throw std::invalid_argument("two alternatives have the same attributes");
  }
}

std::optional<std::size_t> Space::find(const Point &point) const {
  const auto found = index.find(point);
  return found == index.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::size_t>
Space::nearest(const Point &point,
               const std::function<bool(std::size_t)> &is_allowed) const {
  if (const auto exact = find(point); exact && is_allowed(*exact))
    return exact;
  std::optional<std::size_t> closest;
  double shortest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_allowed(i))
      continue;
    if (const double length = distance(point, points[i]); length < shortest) {
      closest = i;
      shortest = length;
    }
  }
  return closest;
}

/// Another unordered value is as far away as the other end of an ordered range.
double Space::distance(const Point &one, const Point &other) const {
  double sum = 0;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (one[i] == other[i])
      continue;
    const auto [low, high] = std::minmax(one[i], other[i]);
    sum += axes[i].is_ordered ? static_cast<double>(high - low) /
                                    static_cast<double>(axes[i].values - 1)
                              : 1;
  }
  return sum;
}

} // namespace apollo::runtime
