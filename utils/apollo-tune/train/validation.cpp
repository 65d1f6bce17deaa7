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

/// The samples of one cell that give one answer.
struct Side {
  double launches = 0;
  std::array<std::vector<Estimate>, 2> halves; ///< Each by variant.
};
using Sides = std::array<Side, 2>;

struct Saving {
  double amount = 0;
  double variance = 0;

  void add(const Saving &other, double weight) {
    amount += weight * other.amount;
    variance += weight * weight * other.variance;
  }
  bool is_clear() const {
    return amount >= least_standard_errors * std::sqrt(variance);
  }
};

std::vector<Sides> estimate_sides(const Region &region,
                                  const Question &question) {
  const std::vector<Estimate> unknown(region.kernel->variants.size());
  const Side empty{0, {unknown, unknown}};
  std::vector<Sides> cells(region.costs.size(), {empty, empty});
  std::size_t at = 0;
  for_each_stretch(
      region.timings, same_cell_and_variant, [&](auto first, auto last) {
        if (region.costs[at].cell != first->cell)
          ++at;
        std::array<std::vector<double>, 2> times;
        for (auto timing = first; timing != last; ++timing) {
          const bool answer = question.holds_for(timing->row);
          times[answer].push_back(timing->nanoseconds);
          cells[at][answer].launches += timing->launches;
        }
        for (const bool answer : {false, true}) {
          std::vector<double> &early = times[answer];
          std::vector<double> late(
              early.begin() + static_cast<std::ptrdiff_t>(early.size() / 2),
              early.end());
          early.resize(early.size() / 2);
          cells[at][answer].halves[0][first->variant] = typical_time(early);
          cells[at][answer].halves[1][first->variant] = typical_time(late);
        }
      });
  return cells;
}

/// What a launch loses by `usual` instead of `choice`, if both were timed.
std::optional<Saving> saving_by(const std::vector<Estimate> &times,
                                std::size_t choice, std::size_t usual) {
  const Estimate &before = times[usual];
  const Estimate &after = times[choice];
  if (!before.is_known() || !after.is_known())
    return std::nullopt;
  // A vast saving seen in a few samples may be their outliers.
  const auto samples = static_cast<double>(before.samples);
  const double credible = std::min(0.25 * samples * samples, 4.0);
  return Saving{
      std::min((before.nanoseconds / after.nanoseconds) - 1, credible),
      (before.error * before.error) + (after.error * after.error)};
}

/// Over the cell's launches, if choices are made on the half `chooser`.
Saving saving_in_cell(const Sides &sides, std::size_t usual,
                      std::size_t chooser) {
  Saving total;
  for (const bool answer : {false, true}) {
    const std::vector<Estimate> &seen = sides[answer].halves[chooser];
    const std::size_t choice = fastest_of(seen);
    const auto promised = saving_by(seen, choice, usual);
    if (!promised || promised->amount <= tie_margin)
      continue;
    auto here = saving_by(sides[answer].halves[1 - chooser], choice, usual);
    const auto there =
        saving_by(sides[!answer].halves[1 - chooser], choice, usual);
    if (!here || !there)
      continue;
    // What both answers would save is not the question's doing.
    here->amount -= std::max(there->amount, 0.0);
    total.add(*here, sides[answer].launches);
  }
  return total;
}

} // namespace

std::optional<ProvenQuestion> validate(const Region &region,
                                       const Question &question) {
  const std::vector<Sides> cells = estimate_sides(region, question);
  std::vector<std::array<Saving, 2>> net_savings(cells.size());
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const CellCosts &cell = region.costs[at];
    const double price =
        cell.launches * (least_saving + (nanoseconds_to_ask / cell.least()));
    for (const std::size_t half : {0, 1}) {
      net_savings[at][half] = saving_in_cell(cells[at], cell.fastest(), half);
      net_savings[at][half].amount -= price;
    }
  }

  std::optional<ProvenQuestion> best;
  for (std::size_t first = 0; first < cells.size(); ++first) {
    std::array<Saving, 2> savings;
    for (std::size_t at = first; at < cells.size(); ++at) {
      const double weight = (*region.launch_weights)[region.costs[at].cell];
      savings[0].add(net_savings[at][0], weight);
      savings[1].add(net_savings[at][1], weight);
      const double gain = (savings[0].amount + savings[1].amount) / 2;
      if (std::min(savings[0].amount, savings[1].amount) >= least_gain &&
          savings[0].is_clear() && savings[1].is_clear() &&
          (!best || gain > best->gain))
        best = {question, gain, first, at + 1};
    }
  }
  return best;
}

} // namespace apollo::tune
