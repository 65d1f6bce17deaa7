// Trees, built from the leaves up.
#pragma once

#include "store/model.hpp"

#include <string>
#include <vector>

namespace apollo::tune {

using runtime::Tree;

/// Keeps the order. Costs become relative to the first, never fall, and are
/// rounded to be read.
Tree make_leaf(std::vector<runtime::RankedVariant> ranking);

inline Tree split_at_most(const std::string &feature, double threshold,
                          bool missing_is_yes, const Tree &yes,
                          const Tree &no) {
  return {feature, threshold, std::nullopt, missing_is_yes, {yes, no}, {}};
}

inline Tree split_equals(const std::string &feature, const std::string &text,
                         bool missing_is_yes, const Tree &yes, const Tree &no) {
  return {feature, 0, text, missing_is_yes, {yes, no}, {}};
}

/// The first size class that is nearer to `above` than to `below`.
inline unsigned class_between(unsigned below, unsigned above) {
  return (below + above + 2) / 2;
}
/// The largest size in the classes below this one.
double size_below(unsigned size_class);
Tree split_below_class(unsigned size_class, const Tree &below,
                       const Tree &rest);

/// A short number from `low` up to, but not including, `high`, near the middle.
double threshold_between(double low, double high);

} // namespace apollo::tune
