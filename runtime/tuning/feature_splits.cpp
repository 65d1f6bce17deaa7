#include "tuning/feature_splits.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace apollo::runtime {
namespace {

constexpr std::size_t runs_to_look = 32;
constexpr std::size_t most_runs_between_looks = 1024;
constexpr double fewest_runs_on_a_side = 6;
constexpr unsigned fewest_alternations = 6;
constexpr double least_cost_factor = 1.5;
constexpr double least_share_explained = 0.7;

// Comparisons here are quiet, because applications trap on invalid ones.

bool is_below(const Split &one, const Split &other) {
  if (one.value.text != other.value.text)
    return std::less<>()(one.value.text, other.value.text);
  return std::isless(one.value.number, other.value.number);
}

} // namespace

bool Split::holds(const FeatureViews &features) const {
  if (feature >= features.size())
    return false;
  return value.text != nullptr
             ? features[feature].text == value.text
             : std::islessequal(features[feature].number, value.number);
}

std::optional<Split> SplitFinder::add(unsigned size_class,
                                      double seconds_per_item,
                                      const FeatureViews &features) {
  if (++added <= look_at)
    return std::nullopt;
  runs.push_back({size_class, std::log(seconds_per_item), features});
  if (runs.size() < runs_to_look)
    return std::nullopt;

  const std::vector<double> residual = residuals();
  const auto [lowest, highest] =
      std::minmax_element(residual.begin(), residual.end());
  std::optional<Split> best;
  double best_share = least_share_explained;
  if (*highest - *lowest >= std::log(least_cost_factor)) {
    for (const Split &split : splits()) {
      if (const double share = share_explained(split, residual);
          share > best_share) {
        best = split;
        best_share = share;
      }
    }
  }
  runs = {};
  look_at = added + std::min(added / 4, most_runs_between_looks);
  return best;
}

/// Each cost beside the mean of its size class, with outliers cut back.
std::vector<double> SplitFinder::residuals() const {
  std::map<unsigned, std::pair<double, double>> sum_and_count;
  for (const Run &run : runs) {
    sum_and_count[run.size_class].first += run.log_cost;
    ++sum_and_count[run.size_class].second;
  }
  std::vector<double> result;
  result.reserve(runs.size());
  for (const Run &run : runs) {
    const auto [sum, count] = sum_and_count[run.size_class];
    result.push_back(run.log_cost - (sum / count));
  }

  std::vector<double> sorted = result;
  std::sort(sorted.begin(), sorted.end());
  const std::size_t outliers = sorted.size() / 8;
  for (double &residual : result)
    residual = std::clamp(residual, sorted[outliers],
                          sorted[sorted.size() - 1 - outliers]);
  return result;
}

std::vector<Split> SplitFinder::splits() const {
  std::vector<Split> all;
  for (std::size_t feature = 0; feature < runs.back().features.size();
       ++feature) {
    std::vector<Split> seen;
    for (const Run &run : runs)
      if (feature < run.features.size() && run.features[feature].is_set())
        seen.push_back({feature, run.features[feature]});
    std::sort(seen.begin(), seen.end(), is_below);
    for (std::size_t i = 0; i < seen.size(); ++i)
      if (i == 0 || is_below(seen[i - 1], seen[i]))
        all.push_back(seen[i]);
  }
  return all;
}

/// Of the residuals' variance. Zero if the sides differ too little to matter.
double
SplitFinder::share_explained(const Split &split,
                             const std::vector<double> &residuals) const {
  std::array<double, 2> sum{};
  std::array<double, 2> count{};
  double squares = 0;
  unsigned alternations = 0;
  bool previous = split.holds(runs.front().features);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const bool holds = split.holds(runs[i].features);
    sum[holds ? 1 : 0] += residuals[i];
    ++count[holds ? 1 : 0];
    squares += residuals[i] * residuals[i];
    alternations += holds != previous ? 1 : 0;
    previous = holds;
  }
  if (std::min(count[0], count[1]) < fewest_runs_on_a_side ||
      alternations < fewest_alternations)
    return 0;
  const double gap = std::abs((sum[0] / count[0]) - (sum[1] / count[1]));
  if (gap < std::log(least_cost_factor))
    return 0;
  const double all = count[0] + count[1];
  return gap * gap * count[0] * count[1] /
         ((all * squares) - ((sum[0] + sum[1]) * (sum[0] + sum[1])));
}

} // namespace apollo::runtime
