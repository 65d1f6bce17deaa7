#include "train/size_tree.hpp"

#include "train/features.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace apollo::tune {
namespace {

/// In relative loss of one cell of average weight. The lightest cell has half
/// that weight, so it still gets a leaf of its own for more than a tie.
constexpr double least_penalty = 0.24 * tie_margin;

/// The noisier the times, the more a change of variant must seem to save.
double change_penalty_in(const Costs &costs) {
  std::vector<double> errors;
  for (const CellCosts &cell : costs)
    for (const Estimate &cost : cell.variants)
      if (cost.samples > 0)
        errors.push_back(cost.error);
  return least_penalty + (errors.empty() ? 0 : 4 * lower_median(errors));
}

/// Cells that take one variant.
struct Span {
  std::size_t first;
  std::size_t last;
  std::size_t variant;
};

struct SizeTreeFitter {
  /// The Viterbi algorithm.
  std::vector<Span> find_spans() const {
    const std::size_t count = costs.size();
    const double change_penalty = change_penalty_in(costs);
    std::vector<std::vector<double>> losses;
    std::vector<double> loss(kernel.variants.size());
    for (std::size_t at = 0; at < count; ++at) {
      const CellCosts &cell = costs[at];
      const double changing =
          *std::min_element(loss.begin(), loss.end()) + change_penalty;
      const double weight = weights[at] * static_cast<double>(count);
      const double least = cell.least();
      for (std::size_t variant = 0; variant < loss.size(); ++variant) {
        // Of several erratic variants, one always looks good by luck.
        const Estimate &cost = cell.variants[variant];
        const double cautious = cost.nanoseconds * (1 + cost.error);
        loss[variant] = std::min(loss[variant], changing) +
                        (weight * ((cautious / least) - 1));
      }
      losses.push_back(loss);
    }

    std::vector<Span> found;
    for (std::size_t at = count; at-- > 0;) {
      const auto best = std::min_element(losses[at].begin(), losses[at].end());
      if (!found.empty() &&
          losses[at][found.back().variant] <= *best + change_penalty)
        found.back().first = at;
      else
        found.push_back(
            {at, at + 1, static_cast<std::size_t>(best - losses[at].begin())});
    }
    return {found.rbegin(), found.rend()};
  }

  Tree leaf(const Span &span) const {
    auto ranking = mapped(kernel.variants, [](const std::string &name) {
      return runtime::RankedVariant{name, 0};
    });
    for (std::size_t at = span.first; at < span.last; ++at) {
      const CellCosts &cell = costs[at];
      const double scale = weights[at] / cell.least();
      for (std::size_t variant = 0; variant < ranking.size(); ++variant)
        ranking[variant].cost += scale * cell.variants[variant].nanoseconds;
    }
    std::swap(ranking.front(), ranking[span.variant]);
    std::sort(
        ranking.begin() + 1, ranking.end(), [](const auto &a, const auto &b) {
          return std::tie(a.cost, a.variant) < std::tie(b.cost, b.variant);
        });
    while (std::isinf(ranking.back().cost))
      ranking.pop_back();
    return make_leaf(std::move(ranking));
  }

  /// Where classes without samples lie between two spans, the two variants'
  /// times are taken to be linear in the size, and cross once.
  unsigned boundary(const Span &lower, const Span &upper) const {
    const CellCosts &below = costs[lower.last - 1];
    const CellCosts &above = costs[upper.first];
    const Cell &from = kernel.cells[below.cell];
    const Cell &to = kernel.cells[above.cell];
    const double lead = below.variants[upper.variant].nanoseconds -
                        below.variants[lower.variant].nanoseconds;
    const double lag = above.variants[lower.variant].nanoseconds -
                       above.variants[upper.variant].nanoseconds;
    if (lead <= 0 || lag <= 0)
      return class_between(from.size_class, to.size_class);
    const double crossing =
        from.num_indices +
        ((to.num_indices - from.num_indices) * lead / (lead + lag));
    unsigned first = from.size_class + 1;
    while (first < to.size_class &&
           1.2 * static_cast<double>(smallest_in_class(first)) < crossing)
      ++first;
    return first;
  }

  Tree balanced(std::size_t first, std::size_t last) const {
    if (last - first == 1)
      return leaf(spans[first]);
    const std::size_t middle = (first + last) / 2;
    return split_below_class(boundary(spans[middle - 1], spans[middle]),
                             balanced(first, middle), balanced(middle, last));
  }

  const Kernel &kernel;
  const Costs &costs;
  std::vector<double> weights = cell_weights(costs);
  std::vector<Span> spans = find_spans();
};

} // namespace

Tree fit_size_tree(const Kernel &kernel, const Costs &costs) {
  const SizeTreeFitter fitter{kernel, costs};
  return fitter.balanced(0, fitter.spans.size());
}

} // namespace apollo::tune
