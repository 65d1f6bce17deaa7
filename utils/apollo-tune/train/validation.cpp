#include "train/validation.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace apollo::tune {
namespace {

/// A launch whose path tests a changing feature leaves the fast path.
constexpr double nanoseconds_to_ask = 30;
/// Keeps the question from cells where it does nothing.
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
  const auto found =
      std::find_if(costs.begin(), costs.end(), [&](const CellCosts &cell) {
        return cell.cell == like.cell;
      });
  return found != costs.end() ? &*found : nullptr;
}

/// The samples that give one answer.
class Side {
public:
  Side(const Region &region, const Question &question, bool answer) {
    Timings timings;
    for (const Timing &timing : region.timings)
      if (question.holds_for(timing.row) == answer)
        timings.push_back(timing);
    whole = estimate_costs(*region.kernel, timings);

    std::array<Timings, 2> halves;
    for_each_stretch(
        timings, same_cell_and_variant, [&](auto first, auto last) {
          // Lone samples go to each half in turn.
          const auto middle = first + ((last - first + (first->cell % 2)) / 2);
          halves[0].insert(halves[0].end(), first, middle);
          halves[1].insert(halves[1].end(), middle, last);
        });
    for (const std::size_t half : {0, 1}) {
      smoothed[half] = estimate_costs(*region.kernel, halves[half]);
      measured[half] = measure_costs(*region.kernel, halves[half]);
    }
  }

  /// Over this side's launches in a cell, if it chooses on the half `chooser`.
  Saving saving(const CellCosts &cell, std::size_t chooser,
                const Side &other) const {
    const std::size_t usual = cell.fastest();
    const CellCosts *seen = find_cell(smoothed[chooser], cell);
    if (!would_change(seen, usual))
      return {};
    const std::size_t choice = seen->fastest();
    const std::size_t judge = 1 - chooser;
    auto here = saving_by(find_cell(measured[judge], cell), choice, usual);
    const auto there = saving_by(find_cell(other.whole, cell), choice, usual);
    if (!here || !there)
      return {};
    // What both answers would save is not the question's doing.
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
  std::array<Costs, 2> measured; ///< To judge by: their errors are independent.
};

double price_of_asking(const CellCosts &cell) {
  return least_saving + (nanoseconds_to_ask / cell.least());
}

/// The run of cells with the greatest gain that both halves confirm.
std::optional<ProvenQuestion> best_proof(const Region &region,
                                         const Question &question,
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
      net.amount -= weight * cell.launches * price_of_asking(cell);
    }
  }

  std::optional<ProvenQuestion> best;
  for (std::size_t first = 0; first < cells; ++first) {
    std::array<Saving, 2> savings;
    for (std::size_t at = first; at < cells; ++at) {
      savings[0].add(net_savings[at][0], 1);
      savings[1].add(net_savings[at][1], 1);
      const double gain = (savings[0].amount + savings[1].amount) / 2;
      if (savings[0].is_clear() && savings[1].is_clear() &&
          (!best || gain > best->gain))
        best = {question, gain, first, at + 1};
    }
  }
  return best;
}

} // namespace

std::optional<ProvenQuestion> validate(const Region &region,
                                       const Question &question) {
  const Side yes(region, question, true);
  const Side no(region, question, false);
  std::optional<ProvenQuestion> proven = best_proof(region, question, yes, no);
  if (!proven)
    return std::nullopt;

  // The effect does not end just where the samples get too few to prove it.
  const auto matters_at = [&](std::size_t at) {
    const CellCosts &cell = region.costs[at];
    return price_of_asking(cell) < tie_margin &&
           (yes.would_change(cell) || no.would_change(cell));
  };
  constexpr std::size_t longest_gap = 2;
  for (std::size_t at = proven->last;
       at < region.costs.size() && at <= proven->last + longest_gap; ++at)
    if (matters_at(at))
      proven->last = at + 1;
  for (std::size_t end = proven->first;
       end > 0 && end + longest_gap >= proven->first; --end)
    if (matters_at(end - 1))
      proven->first = end - 1;
  return proven;
}

} // namespace apollo::tune
