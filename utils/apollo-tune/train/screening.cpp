#include "train/screening.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::tune {
namespace {

/// Of the logarithms of times over their usual time.
struct Residuals {
  double sum = 0;
  double count = 0;
  double launches = 0;

  void add(const Residuals &other, double sign = 1) {
    sum += sign * other.sum;
    count += sign * other.count;
    launches += sign * other.launches;
  }
};

/// One cell's residuals, by variant and bin.
class CellHistogram {
public:
  CellHistogram(const CellCosts &costs, std::size_t bins)
      : costs(&costs), usual_choice(costs.fastest()), width(bins + 2) {}

  /// Takes the timings of one variant.
  void add(const Binning &binning, Group<const Timing> timings) {
    const double usual = costs->variants[timings[0].variant].nanoseconds;
    if (timings[0].variant == usual_choice)
      usual_place = log_slowdowns.size();
    log_slowdowns.push_back(
        std::log(usual / costs->variants[usual_choice].nanoseconds));
    below.resize(below.size() + width);
    Residuals *const row = &below[below.size() - width];

    std::vector<std::pair<std::size_t, const Timing *>> order;
    for (const Timing &timing : timings)
      order.emplace_back(binning.bin_of(timing.row), &timing);
    std::sort(order.begin(), order.end());
    for (std::size_t at = 0; at < order.size(); ++at) {
      // A running median drops lone outliers, but keeps steps.
      const double own = order[at].second->nanoseconds;
      const double before = at > 0 ? order[at - 1].second->nanoseconds : usual;
      const double after =
          at + 1 < order.size() ? order[at + 1].second->nanoseconds : usual;
      const double time =
          std::clamp(own, std::min(before, after), std::max(before, after));
      row[order[at].first + 1].add(
          {std::log(time / usual), 1, order[at].second->launches});
    }
    for (std::size_t bin = 1; bin < width; ++bin)
      row[bin].add(row[bin - 1]);
  }

  /// Roughly, the relative saving times the launches that get it.
  double gain(const BinRange &range) const {
    return gain_on_side(range, true) + gain_on_side(range, false);
  }

private:
  double gain_on_side(const BinRange &range, bool inside) const {
    double launches = 0;
    double usual = 0;
    double best = HUGE_VAL;
    for (std::size_t place = 0; place < log_slowdowns.size(); ++place) {
      const Residuals side = residuals(place, range, inside);
      launches += side.launches;
      if (side.count == 0)
        continue;
      const double cost = log_slowdowns[place] + (side.sum / side.count);
      const double uncertainty = 0.1 / side.count;
      if (place == usual_place)
        usual = cost - uncertainty;
      best = std::min(best, cost + uncertainty);
    }
    return launches * std::max(0.0, usual - best - tie_margin / 2);
  }

  Residuals residuals(std::size_t place, const BinRange &range,
                      bool inside) const {
    const Residuals *const row = &below[place * width];
    Residuals within = row[range.last];
    within.add(row[range.first], -1);
    if (range.with_missing) {
      within.add(row[width - 1]);
      within.add(row[width - 2], -1);
    }
    if (inside)
      return within;
    Residuals rest = row[width - 1];
    rest.add(within, -1);
    return rest;
  }

  const CellCosts *costs;
  std::size_t usual_choice;
  std::size_t width;
  // These hold the variants that have samples.
  std::size_t usual_place = SIZE_MAX;
  std::vector<double> log_slowdowns;
  std::vector<Residuals> below; ///< Sums over the bins before each.
};

std::optional<BinRange> best_range(const Region &region,
                                   const Binning &binning) {
  const std::vector<BinRange> ranges = binning.candidates();
  if (ranges.empty())
    return std::nullopt;

  std::vector<double> gains(ranges.size());
  const auto groups = groups_of(region.timings, same_cell_and_variant);
  auto group = groups.begin();
  for (const CellCosts &cell : region.costs) {
    CellHistogram histogram(cell, binning.size());
    for (; group != groups.end() && (*group)[0].cell == cell.cell; ++group)
      histogram.add(binning, *group);
    for (std::size_t index = 0; index < ranges.size(); ++index)
      gains[index] +=
          (*region.launch_weights)[cell.cell] * histogram.gain(ranges[index]);
  }

  // Two thresholds fit noise better than one.
  for (std::size_t index = 0; index < ranges.size(); ++index)
    if (ranges[index].first != 0 && binning.is_ordered())
      gains[index] *= 0.9;
  const auto best = std::max_element(gains.begin(), gains.end());
  if (*best < least_gain / 2)
    return std::nullopt;
  return ranges[best - gains.begin()];
}

} // namespace

Region Region::branch(const Split &split, bool is_yes) const {
  Timings kept = filtered(timings, [&](const Timing &timing) {
    return split.holds_for(timing.row) == is_yes;
  });
  Costs kept_costs = estimate_costs(*kernel, kept);
  return {table, kernel, launch_weights, std::move(kept),
          std::move(kept_costs)};
}

std::optional<Split> screen_feature(const Region &region,
                                    const runtime::FeatureColumn &column) {
  Binning binning(*region.table, column, region.timings);
  std::optional<BinRange> range = best_range(region, binning);
  if (range && binning.zoom(*range))
    range = best_range(region, binning);
  if (!range)
    return std::nullopt;
  return binning.split_for(*range);
}

} // namespace apollo::tune
