#include "train/validation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::tune {
namespace {

/// A launch whose path tests a changing feature leaves the fast path.
constexpr double nanoseconds_per_test = 30;
/// Keeps the split from cells where it does nothing.
constexpr double least_saving = 0.005;
constexpr double least_standard_errors = 3;

struct Saving {
  double amount = 0;
  double variance = 0;

  void add(const Saving &other, double weight) {
    amount += weight * other.amount;
    variance += weight * weight * other.variance;
  }
  bool is_clear() const {
    return amount >=
           std::max(least_gain, least_standard_errors * std::sqrt(variance));
  }
};

/// What a launch loses by `usual` instead of `choice`, if both are known.
std::optional<Saving> saving_by(const CellCosts *costs, std::size_t choice,
                                std::size_t usual) {
  if (costs == nullptr)
    return std::nullopt;
  const Estimate &before = costs->variants[usual];
  const Estimate &after = costs->variants[choice];
  if (!before.is_known() || !after.is_known())
    return std::nullopt;
  // A vast saving seen in a few samples may be their outliers.
  const auto samples = static_cast<double>(before.samples);
  const double credible = std::clamp(0.1 * samples, 0.3, 4.0);
  return Saving{std::clamp((before.nanoseconds / after.nanoseconds) - 1,
                           -credible, credible),
                (before.error * before.error) + (after.error * after.error)};
}

const CellCosts *find_cell(const Costs &costs, const CellCosts &like) {
  for (const CellCosts &cell : costs)
    if (cell.cell == like.cell)
      return &cell;
  return nullptr;
}

/// The samples that take one branch.
class Side {
public:
  explicit Side(Region region) : whole(std::move(region.costs)) {
    std::array<Timings, 2> halves;
    for (const auto group : groups_of(region.timings, same_cell_and_variant)) {
      // Lone samples go to each half in turn.
      const std::size_t middle = (group.size() + (group[0].cell % 2)) / 2;
      for (std::size_t at = 0; at < group.size(); ++at)
        halves[at < middle ? 0 : 1].push_back(group[at]);
    }
    for (const std::size_t half : {0, 1}) {
      smoothed[half] = estimate_costs(*region.kernel, halves[half]);
      measured[half] = measure_costs(*region.kernel, halves[half]);
    }
  }

  /// Over this side's launches in a cell, if it chooses on the half
  /// `training_half`.
  Saving saving(const CellCosts &cell, std::size_t training_half,
                const Side &other) const {
    const std::size_t usual = cell.fastest();
    const CellCosts *seen = find_cell(smoothed[training_half], cell);
    if (!would_change(seen, usual))
      return {};
    const std::size_t choice = seen->fastest();
    const std::size_t test_half = 1 - training_half;
    auto here = saving_by(find_cell(measured[test_half], cell), choice, usual);
    const auto there = saving_by(find_cell(other.whole, cell), choice, usual);
    if (!here || !there)
      return {};
    // What both branches would save is not the split's doing.
    here->amount -= std::max(there->amount, 0.0);
    Saving total;
    total.add(*here, find_cell(whole, cell)->launches);
    return total;
  }

  bool would_change(const CellCosts &cell) const {
    return would_change(find_cell(whole, cell), cell.fastest());
  }

private:
  static bool would_change(const CellCosts *costs, std::size_t usual) {
    return costs != nullptr && costs->variants[usual].is_known() &&
           costs->variants[usual].nanoseconds >
               (1 + tie_margin) * costs->least();
  }

  Costs whole;
  std::array<Costs, 2> smoothed; ///< To choose by.
  std::array<Costs, 2> measured; ///< To test by: their errors are independent.
};

double cost_of_test(const CellCosts &cell) {
  return least_saving + (nanoseconds_per_test / cell.least());
}

/// The run of cells with the greatest gain that both halves confirm.
std::optional<ValidatedSplit> best_cell_range(const Region &region,
                                              const Split &split,
                                              const Side &yes, const Side &no) {
  const std::size_t cells = region.costs.size();
  std::vector<std::array<Saving, 2>> net_savings(cells);
  for (std::size_t at = 0; at < cells; ++at) {
    const CellCosts &cell = region.costs[at];
    const double weight = (*region.launch_weights)[cell.cell];
    for (const std::size_t half : {0, 1}) {
      Saving &net = net_savings[at][half];
      net.add(yes.saving(cell, half, no), weight);
      net.add(no.saving(cell, half, yes), weight);
      net.amount -= weight * cell.launches * cost_of_test(cell);
    }
  }

  std::optional<ValidatedSplit> best;
  for (std::size_t first = 0; first < cells; ++first) {
    std::array<Saving, 2> savings;
    for (std::size_t at = first; at < cells; ++at) {
      savings[0].add(net_savings[at][0], 1);
      savings[1].add(net_savings[at][1], 1);
      const double gain = (savings[0].amount + savings[1].amount) / 2;
      if (savings[0].is_clear() && savings[1].is_clear() &&
          (!best || gain > best->gain))
        best = {split, gain, first, at + 1};
    }
  }
  return best;
}

} // namespace

std::optional<ValidatedSplit> validate(const Region &region,
                                       const Split &split) {
  const Side yes(region.branch(split, true));
  const Side no(region.branch(split, false));
  std::optional<ValidatedSplit> validated =
      best_cell_range(region, split, yes, no);
  if (!validated)
    return std::nullopt;

  // The effect does not end just where the samples get too few to show it.
  const auto matters_at = [&](std::size_t at) {
    const CellCosts &cell = region.costs[at];
    return cost_of_test(cell) < tie_margin &&
           (yes.would_change(cell) || no.would_change(cell));
  };
  constexpr std::size_t longest_gap = 2;
  for (std::size_t at = validated->last;
       at < region.costs.size() && at <= validated->last + longest_gap; ++at)
    if (matters_at(at))
      validated->last = at + 1;
  for (std::size_t end = validated->first;
       end > 0 && end + longest_gap >= validated->first; --end)
    if (matters_at(end - 1))
      validated->first = end - 1;
  return validated;
}

} // namespace apollo::tune
