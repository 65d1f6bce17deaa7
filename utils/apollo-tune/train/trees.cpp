#include "train/trees.hpp"

#include "train/features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::tune {

using runtime::round_to_digits;

Tree make_leaf(std::vector<runtime::RankedVariant> ranking) {
  const double first = ranking.front().cost;
  double previous = 1;
  for (runtime::RankedVariant &entry : ranking)
    previous = entry.cost =
        std::max(previous, round_to_digits(entry.cost / first, 4));
  Tree leaf;
  leaf.ranking = std::move(ranking);
  return leaf;
}

double size_below(unsigned size_class) {
  // No size has class 1.
  return static_cast<double>(smallest_in_class(std::max(size_class, 2U)) - 1);
}

Tree split_below_class(unsigned size_class, const Tree &below,
                       const Tree &rest) {
  return split_at_most("num_indices", size_below(size_class), false, below,
                       rest);
}

double threshold_between(double low, double high) {
  const double middle = (low / 2) + (high / 2);
  for (int digits = 1; digits < 17; ++digits) {
    const double rounded = round_to_digits(middle, digits);
    if (std::abs(rounded - middle) <= (high / 8) - (low / 8) && rounded < high)
      return std::max(rounded, low);
  }
  return low;
}

} // namespace apollo::tune
