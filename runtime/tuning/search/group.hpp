// The alternatives that differ from an anchor in one attribute. Where one does
// not exist, the nearest with that value stands in.
#pragma once

#include "tuning/search/strategy.hpp"

#include <map>
#include <set>
#include <utility>

namespace apollo::runtime {

class AttributeGroup {
public:
  AttributeGroup(const Space &space, const Measurements &measured, Point anchor,
                 std::size_t attribute)
      : space(space), measured(measured), anchor(std::move(anchor)),
        varied(attribute) {}

  std::size_t attribute() const { return varied; }
  /// Adds the member with this value, to be measured unless it already has so
  /// many samples.
  void include(std::size_t value, std::size_t samples);
  /// What is left to measure. For an ordered attribute, that includes closing
  /// in on the best value from both sides.
  Batch plan();
  /// By value, the cost of each member over that of the best. It is infinite
  /// for a value whose members failed.
  std::map<std::size_t, double> ratios() const;

private:
  double cost(std::size_t member) const;
  void close_in();

  const Space &space;
  const Measurements &measured;
  Point anchor;
  std::size_t varied;
  std::map<std::size_t, std::size_t> members; ///< By value.
  std::set<std::size_t> failed; ///< Values that have lost a member.
  Batch waiting;
};

} // namespace apollo::runtime
