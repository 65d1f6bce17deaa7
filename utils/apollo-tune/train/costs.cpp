#include "train/costs.hpp"

#include <algorithm>
#include <optional>

namespace apollo::tune {
namespace {

/// A variant's time at another size, and the ratio of this size to
/// that one.
struct Neighbour {
  Estimate time;
  double ratio;
  const CellCosts *costs;
};

/// The median of `now` over `then`, among the variants that both know.
std::optional<double> median_ratio(const std::vector<Estimate> &now,
                                   const std::vector<Estimate> &then) {
  std::vector<double> ratios;
  for (std::size_t variant = 0; variant < now.size(); ++variant)
    if (now[variant].is_known() && then[variant].is_known())
      ratios.push_back(now[variant].nanoseconds / then[variant].nanoseconds);
  return ratios.empty() ? std::nullopt : std::optional(lower_median(ratios));
}

/// The cells of one kind of launch, as measured.
class SizeCurve {
public:
  SizeCurve(const Kernel &kernel, Group<CellCosts> kind)
      : kernel(&kernel), cells(kind.begin(), kind.end()) {}

  /// The few samples of a cell may all be cold or interrupted launches. Time
  /// neither falls with size, nor grows much faster.
  void drop_outliers() {
    constexpr std::size_t few = 3;
    Costs kept = cells;
    for (std::size_t at = 0; at < cells.size(); ++at)
      for (std::size_t variant = 0; variant < variant_count(); ++variant) {
        const Estimate &own = cells[at].variants[variant];
        if (own.samples == 0 || own.samples > few)
          continue;
        const auto below = neighbour(at, variant, -1);
        const auto above = neighbour(at, variant, 1);
        const double limit = std::max(below ? scaled_up(at, *below) : 0,
                                      above ? above->time.nanoseconds : 0);
        if (limit > 0 && own.nanoseconds > (above ? 1.5 : 3) * limit)
          kept[at].variants[variant] = {};
      }
    cells = std::move(kept);
  }

  /// Fills gaps, and draws uncertain times towards their neighbours'.
  CellCosts smoothed(std::size_t at) const {
    std::vector<Estimate> expected(variant_count());
    for (std::size_t variant = 0; variant < variant_count(); ++variant)
      expected[variant] = interpolate(at, variant);
    // What slows all variants at this size, such as the edge of a cache.
    const double shared =
        median_ratio(cells[at].variants, expected).value_or(1);

    CellCosts result = cells[at];
    for (std::size_t variant = 0; variant < variant_count(); ++variant) {
      Estimate &own = result.variants[variant];
      Estimate &prior = expected[variant];
      prior.nanoseconds *= shared;
      if (prior.is_known())
        blend(own, prior);
      else if (!own.is_known())
        own = extrapolate(at, variant);
    }
    return result;
  }

private:
  std::size_t variant_count() const { return kernel->variants.size(); }
  double size(std::size_t at) const {
    return kernel->cells[cells[at].cell].num_indices;
  }

  std::optional<Neighbour> neighbour(std::size_t at, std::size_t variant,
                                     int direction) const {
    for (std::size_t other = at + direction; other < cells.size();
         other += direction)
      if (cells[other].variants[variant].is_known())
        return Neighbour{cells[other].variants[variant], size(at) / size(other),
                         &cells[other]};
    return std::nullopt;
  }

  /// In proportion to the size, or to the other variants if they grew faster.
  double scaled_up(std::size_t at, const Neighbour &below) const {
    const auto growth = median_ratio(cells[at].variants, below.costs->variants);
    return below.time.nanoseconds * std::max(below.ratio, growth.value_or(0));
  }

  /// As an overhead and a time for each index.
  Estimate interpolate(std::size_t at, std::size_t variant) const {
    const auto below = neighbour(at, variant, -1);
    const auto above = neighbour(at, variant, 1);
    if (!below || !above)
      return {};
    const double way =
        (1 - (1 / below->ratio)) / ((1 / above->ratio) - (1 / below->ratio));
    const double low = (1 - way) * below->time.nanoseconds;
    const double high = way * above->time.nanoseconds;
    const double noise =
        std::hypot(low * below->time.error, high * above->time.error) /
        (low + high);
    // 3% between adjacent classes, which are half an octave apart.
    const double curvature_error =
        0.03 * std::log2(below->ratio / above->ratio);
    return {low + high, std::hypot(noise, curvature_error), 0};
  }

  /// No better than it may be: all overhead below, and all work above.
  Estimate extrapolate(std::size_t at, std::size_t variant) const {
    constexpr double uncertainty = 0.1;
    if (const auto above = neighbour(at, variant, 1))
      return {above->time.nanoseconds * (1 + uncertainty), uncertainty, 0};
    if (const auto below = neighbour(at, variant, -1))
      return {scaled_up(at, *below) * (1 + uncertainty), uncertainty, 0};
    return {};
  }

  static void blend(Estimate &own, const Estimate &prior) {
    if (!own.is_known()) {
      // What was never tried must not win a tie.
      own = prior;
      own.nanoseconds *= 1 + std::min(prior.error, 0.1);
      return;
    }
    const double prior_weight =
        std::pow(own.error / std::hypot(own.error, prior.error), 2);
    // Beyond its own error, a difference is real.
    const double shift =
        prior_weight * std::log(prior.nanoseconds / own.nanoseconds);
    own.nanoseconds *= std::exp(std::clamp(shift, -2 * own.error, own.error));
    own.error *= std::sqrt(1 - prior_weight);
  }

  const Kernel *kernel;
  Costs cells;
};

} // namespace

Costs measure_costs(const Kernel &kernel, const Timings &timings) {
  Costs costs;
  for (const auto group : groups_of(timings, same_cell_and_variant)) {
    if (costs.empty() || costs.back().cell != group[0].cell)
      costs.push_back({group[0].cell, group[0].row, 0,
                       std::vector<Estimate>(kernel.variants.size())});
    for (const Timing &timing : group)
      costs.back().launches += timing.launches;
    costs.back().variants[group[0].variant] =
        typical_time(mapped(group, &Timing::nanoseconds));
  }
  return costs;
}

Costs estimate_costs(const Kernel &kernel, const Timings &timings) {
  Costs costs = measure_costs(kernel, timings);
  for (const auto kind : groups_of(costs, kernel.same_kind())) {
    SizeCurve curve(kernel, kind);
    curve.drop_outliers();
    for (std::size_t at = 0; at < kind.size(); ++at)
      kind[at] = curve.smoothed(at);
  }
  return costs;
}

std::vector<double> cell_weights(const Costs &costs) {
  // Not zero, even if every row claims no launch.
  double launches = std::numeric_limits<double>::min();
  double time = launches;
  for (const CellCosts &cell : costs) {
    launches += cell.launches;
    time += cell.launches * cell.least();
  }
  std::vector<double> weights;
  for (const CellCosts &cell : costs)
    weights.push_back((0.5 / static_cast<double>(costs.size())) +
                      (0.25 * cell.launches / launches) +
                      (0.25 * cell.launches * cell.least() / time));
  return weights;
}

} // namespace apollo::tune
