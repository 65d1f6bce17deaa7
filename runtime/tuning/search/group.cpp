#include "tuning/search/group.hpp"

#include <algorithm>
#include <iterator>
#include <limits>

namespace apollo::runtime {

void AttributeGroup::include(std::size_t value, std::size_t samples) {
  Point point = anchor;
  point[varied] = value;
  const auto member = space.nearest(point, [&](std::size_t alternative) {
    return space.point(alternative)[varied] == value &&
           !measured.is_withdrawn(alternative);
  });
  if (member && members.emplace(value, *member).second &&
      measured.samples(*member) < samples)
    waiting.push_back(*member);
}

Batch AttributeGroup::plan() {
  // One more try only, because the value itself may be at fault.
  for (const auto &[value, member] : std::map(members))
    if (measured.is_withdrawn(member) && failed.insert(value).second) {
      members.erase(value);
      include(value, 1);
      members.emplace(value, member);
    }
  if (waiting.empty() && space.attributes()[varied].is_ordered)
    close_in();
  return std::exchange(waiting, {});
}

std::map<std::size_t, double> AttributeGroup::ratios() const {
  double lowest = std::numeric_limits<double>::max();
  for (const auto &[value, member] : members)
    lowest = std::min(lowest, cost(member));
  std::map<std::size_t, double> result;
  for (const auto &[value, member] : members)
    result[value] = cost(member) / lowest;
  return result;
}

double AttributeGroup::cost(std::size_t member) const {
  return measured.is_withdrawn(member) ? std::numeric_limits<double>::infinity()
                                       : measured.cost(member);
}

void AttributeGroup::close_in() {
  if (members.empty())
    return;
  const auto best = std::min_element(
      members.begin(), members.end(), [&](const auto &one, const auto &other) {
        return cost(one.second) < cost(other.second);
      });
  const std::size_t value = best->first;
  const std::size_t last = space.attributes()[varied].values - 1;
  const bool is_lowest = best == members.begin();
  const bool is_highest = std::next(best) == members.end();
  const std::size_t below = is_lowest ? 0 : value - std::prev(best)->first;
  const std::size_t above = is_highest ? 0 : std::next(best)->first - value;
  // Halfway to a slower member, or else one more step in the same direction.
  include(value - (is_lowest ? std::min(above, value) : below / 2), 1);
  include(value + (is_highest ? std::min(below, last - value) : above / 2), 1);
}

} // namespace apollo::runtime
