#include "train/kernel_tree.hpp"

#include "train/size_tree.hpp"
#include "train/validation.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace apollo::tune {
namespace {

/// A path has at most this many tests of features.
constexpr int most_feature_tests = 8;

/// The cells from `first` up to `last` of Region::costs.
Region slice(const Region &region, std::size_t first, std::size_t last) {
  const auto is_inside = [&](const auto &item) {
    return item.cell >= region.costs[first].cell &&
           item.cell <= region.costs[last - 1].cell;
  };
  return {region.table, region.kernel, region.launch_weights,
          filtered(region.timings, is_inside),
          filtered(region.costs, is_inside)};
}

struct KernelFitter {
  /// A subtree for each value of `context` or `index_type`. Values never seen
  /// get that of `plainest`, or else that of the commonest.
  Tree fit_each(const char *feature, std::string Cell::*part,
                const std::string &plainest, const Timings &timings,
                Tree (KernelFitter::*fit)(const Timings &)) {
    std::map<std::string, Timings> groups;
    for (const Timing &timing : timings)
      groups[kernel->cells[timing.cell].*part].push_back(timing);
    auto fallback = groups.find(plainest);
    if (fallback == groups.end())
      fallback = std::max_element(groups.begin(), groups.end(),
                                  [](const auto &a, const auto &b) {
                                    return a.second.size() < b.second.size();
                                  });
    Tree tree = (this->*fit)(fallback->second);
    groups.erase(fallback);
    for (const auto &[value, group] : groups)
      tree = split_equals(feature, value, value.empty(), (this->*fit)(group),
                          tree);
    return tree;
  }

  Tree fit_context(const Timings &timings) {
    return fit_each("index_type", &Cell::index_type, "range", timings,
                    &KernelFitter::fit_kind);
  }

  Tree fit_kind(const Timings &timings) {
    Costs costs = estimate_costs(*kernel, timings);
    const std::vector<double> weights = cell_weights(costs);
    for (std::size_t at = 0; at < costs.size(); ++at)
      launch_weights[costs[at].cell] =
          weights[at] / std::max(costs[at].launches, 1.0);
    return fit_region(
        {table, kernel, &launch_weights, timings, std::move(costs)},
        most_feature_tests);
  }

  std::optional<ValidatedSplit> best_split(const Region &region) const {
    std::optional<ValidatedSplit> best;
    // By name, so that a tie does not go by the order in a file.
    for (const auto &[name, index] : table->columns_by_name()) {
      if (name == "context" || name == "index_type")
        continue;
      const auto split = screen_feature(region, table->columns()[index]);
      const auto validated = split ? validate(region, *split) : std::nullopt;
      if (validated && (!best || validated->gain > best->gain))
        best = validated;
    }
    return best;
  }

  Tree fit_region(Region region, int tests_left) {
    const auto validated = tests_left > 0 ? best_split(region) : std::nullopt;
    if (!validated) {
      regimes.push_back(std::move(region.timings));
      return fit_size_tree(*kernel, region.costs);
    }

    const auto &[split, gain, first, last] = *validated;
    Tree tree = fit_branches(slice(region, first, last), split, tests_left);
    const auto class_at = [&](std::size_t at) {
      return class_between(kernel->cells[region.costs[at - 1].cell].size_class,
                           kernel->cells[region.costs[at].cell].size_class);
    };
    const auto fit_cells = [&](std::size_t from, std::size_t to) {
      return fit_region(slice(region, from, to), tests_left - 1);
    };
    if (last < region.costs.size())
      tree = split_below_class(class_at(last), tree,
                               fit_cells(last, region.costs.size()));
    if (first > 0)
      tree = split_below_class(class_at(first), fit_cells(0, first), tree);
    return tree;
  }

  Tree fit_branches(const Region &region, const Split &split, int tests_left) {
    const bool has_two_ends = std::isfinite(split.low);
    tests_left -= has_two_ends ? 2 : 1;
    const Tree yes = fit_region(region.branch(split, true), tests_left);
    const Tree no = fit_region(region.branch(split, false), tests_left);

    const std::string &name = split.column->name();
    if (split.column->is_text())
      return split_equals(name, table->text(split.text), split.missing_is_yes,
                          yes, no);
    const Tree tree =
        split_at_most(name, split.high, split.missing_is_yes, yes, no);
    return has_two_ends ? split_at_most(name, split.low, false, no, tree)
                        : tree;
  }

  const SampleTable *table;
  const Kernel *kernel;
  std::vector<double> launch_weights;
  std::vector<Timings> regimes;
};

} // namespace

KernelFit fit_kernel(const SampleTable &table, const Kernel &kernel,
                     const Timings &timings) {
  KernelFitter fitter{
      &table, &kernel, std::vector<double>(kernel.cells.size()), {}};
  Tree tree = fitter.fit_each("context", &Cell::context, "top_level", timings,
                              &KernelFitter::fit_context);
  return {std::move(tree), std::move(fitter.regimes)};
}

} // namespace apollo::tune
