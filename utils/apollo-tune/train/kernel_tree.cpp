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

template <class Items, class Predicate>
Items items_where(const Items &items, Predicate holds) {
  Items kept;
  std::copy_if(items.begin(), items.end(), std::back_inserter(kept), holds);
  return kept;
}

/// The cells from `first` up to `last` of Region::costs.
Region slice(const Region &region, std::size_t first, std::size_t last) {
  const auto is_inside = [&](const auto &item) {
    return item.cell >= region.costs[first].cell &&
           item.cell <= region.costs[last - 1].cell;
  };
  return {region.table, region.kernel, region.launch_weights,
          items_where(region.timings, is_inside),
          items_where(region.costs, is_inside)};
}

Region answering(const Region &region, const Question &question, bool answer) {
  Timings timings = items_where(region.timings, [&](const Timing &timing) {
    return question.holds_for(timing.row) == answer;
  });
  Costs costs = estimate_costs(*region.kernel, timings);
  return {region.table, region.kernel, region.launch_weights,
          std::move(timings), std::move(costs)};
}

class KernelFitter {
public:
  KernelFitter(const SampleTable &table, const Kernel &kernel)
      : table(&table), kernel(&kernel), launch_weights(kernel.cells.size()) {
    for (const runtime::FeatureColumn &column : table.columns())
      columns.emplace(column.name(), &column);
    columns.erase("context");
    columns.erase("index_type");
  }

  KernelFit fit(const Timings &timings) {
    Tree tree = fit_each("context", &Cell::context, "top_level", timings,
                         [&](const Timings &in_context) {
                           return fit_each("index_type", &Cell::index_type,
                                           "range", in_context,
                                           [&](const Timings &in_situation) {
                                             return fit_situation(in_situation);
                                           });
                         });
    return {std::move(tree), std::move(regimes)};
  }

private:
  /// A subtree for each value of a part of the situation. Values never seen
  /// get that of `plainest`, or else that of the commonest.
  template <class Fit>
  Tree fit_each(const char *feature, std::string Cell::*part,
                const std::string &plainest, const Timings &timings, Fit fit) {
    std::map<std::string, Timings> groups;
    for (const Timing &timing : timings)
      groups[kernel->cells[timing.cell].*part].push_back(timing);
    auto fallback = groups.find(plainest);
    if (fallback == groups.end())
      fallback = std::max_element(groups.begin(), groups.end(),
                                  [](const auto &a, const auto &b) {
                                    return a.second.size() < b.second.size();
                                  });
    Tree tree = fit(fallback->second);
    groups.erase(fallback);
    for (const auto &[value, group] : groups)
      tree = make_split(ask_equals(feature, value, value.empty()), fit(group),
                        tree);
    return tree;
  }

  Tree fit_situation(const Timings &timings) {
    Costs costs = estimate_costs(*kernel, timings);
    const std::vector<double> weights = cell_weights(costs);
    for (std::size_t at = 0; at < costs.size(); ++at)
      launch_weights[costs[at].cell] =
          weights[at] / std::max(costs[at].launches, 1.0);
    return fit_region(
        {table, kernel, &launch_weights, timings, std::move(costs)},
        most_feature_tests);
  }

  std::optional<ProvenQuestion> best_question(const Region &region) const {
    std::optional<ProvenQuestion> best;
    for (const auto &[name, column] : columns)
      if (const auto question = screen_feature(region, *column)) {
        const auto proven = validate(region, *question);
        if (proven && (!best || proven->gain > best->gain))
          best = proven;
      }
    return best;
  }

  Tree fit_region(Region region, int tests_left) {
    const auto proven = tests_left > 0 ? best_question(region) : std::nullopt;
    if (!proven) {
      regimes.push_back(std::move(region.timings));
      return fit_size_tree(*kernel, region.costs);
    }

    Tree tree = fit_answers(slice(region, proven->first, proven->last),
                            proven->question, tests_left);
    const auto ask_before = [&](std::size_t at) {
      return ask_size_below(
          class_between(kernel->cells[region.costs[at - 1].cell],
                        kernel->cells[region.costs[at].cell]));
    };
    if (proven->last < region.costs.size())
      tree = make_split(
          ask_before(proven->last), tree,
          fit_region(slice(region, proven->last, region.costs.size()),
                     tests_left - 1));
    if (proven->first > 0)
      tree = make_split(
          ask_before(proven->first),
          fit_region(slice(region, 0, proven->first), tests_left - 1), tree);
    return tree;
  }

  Tree fit_answers(const Region &region, const Question &question,
                   int tests_left) {
    const bool has_two_ends = std::isfinite(question.low);
    tests_left -= has_two_ends ? 2 : 1;
    const Tree yes = fit_region(answering(region, question, true), tests_left);
    const Tree no = fit_region(answering(region, question, false), tests_left);

    const std::string &name = question.column->name();
    if (question.column->is_text())
      return make_split(
          ask_equals(name, table->text(question.text), question.missing_is_yes),
          yes, no);
    Tree tree = make_split(
        ask_at_most(name, question.high, question.missing_is_yes), yes, no);
    if (has_two_ends)
      tree = make_split(ask_at_most(name, question.low), no, tree);
    return tree;
  }

  const SampleTable *table;
  const Kernel *kernel;
  /// By name, so that a tie does not go by the order in a file.
  std::map<std::string, const runtime::FeatureColumn *> columns;
  std::vector<double> launch_weights;
  std::vector<Timings> regimes;
};

} // namespace

KernelFit fit_kernel(const SampleTable &table, const Kernel &kernel,
                     const Timings &timings) {
  return KernelFitter(table, kernel).fit(timings);
}

} // namespace apollo::tune
