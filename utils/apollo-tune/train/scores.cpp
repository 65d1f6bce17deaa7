#include "train/scores.hpp"

#include <algorithm>

namespace apollo::tune {
namespace {

constexpr std::size_t nowhere = SIZE_MAX;

} // namespace

void Score::add(double count, double time, double least) {
  launches += count;
  near_fastest += time <= least * (1 + tie_margin) ? count : 0;
  fastest += time <= least ? count : 0;
  nanoseconds += count * time;
  least_nanoseconds += count * least;
}

void Score::add(const Score &other) {
  launches += other.launches;
  near_fastest += other.near_fastest;
  fastest += other.fastest;
  nanoseconds += other.nanoseconds;
  least_nanoseconds += other.least_nanoseconds;
}

TestSet::TestSet(const Kernel &kernel, const Timings &samples)
    : kernel(&kernel), places(kernel.cells.size(), nowhere) {
  for (CellCosts &cell : estimate_costs(kernel, samples))
    if (std::count_if(cell.variants.begin(), cell.variants.end(),
                      [](const Estimate &cost) { return cost.samples > 0; }) >
        1) {
      places[cell.cell] = costs.size();
      costs.push_back(std::move(cell));
    }
  timings = filtered(samples, [&](const Timing &timing) {
    return places[timing.cell] != nowhere;
  });
}

std::size_t TestSet::legal_in(const CellCosts &cell,
                              std::string_view variant) const {
  const std::vector<std::string> &names = kernel->variants;
  const auto found = std::lower_bound(names.begin(), names.end(), variant);
  const auto index = static_cast<std::size_t>(found - names.begin());
  return found != names.end() && *found == variant &&
                 cell.variants[index].is_known()
             ? index
             : nowhere;
}

std::size_t TestSet::choice_in(const CellCosts &cell,
                               const runtime::Decision &decision) const {
  for (const runtime::Choice &choice : decision)
    if (const std::size_t index = legal_in(cell, choice.variant);
        index != nowhere)
      return index;
  // The tree knows nothing of this launch, so assume the worst.
  std::size_t slowest = cell.fastest();
  for (std::size_t index = 0; index < cell.variants.size(); ++index)
    if (cell.variants[index].is_known() &&
        cell.variants[index].nanoseconds > cell.variants[slowest].nanoseconds)
      slowest = index;
  return slowest;
}

Score TestSet::evaluate(SampleDecider &tree, Scorecard &card) const {
  Score score;
  auto timing = timings.begin();
  for (const CellCosts &cell : costs) {
    std::map<std::size_t, double> launches_by_choice;
    for (; timing != timings.end() && timing->cell == cell.cell; ++timing)
      launches_by_choice[choice_in(cell, tree.decide(timing->row))] +=
          timing->launches;

    const std::size_t fastest = cell.fastest();
    const double least = cell.least();
    card.error += cell.launches * cell.variants[fastest].error;
    for (const auto &[choice, launches] : launches_by_choice) {
      score.add(launches, cell.variants[choice].nanoseconds, least);
      card.confusion[{kernel->variants[fastest], kernel->variants[choice]}] +=
          launches;
    }

    const std::size_t usual = legal_in(cell, kernel->subject.default_variant);
    for (auto &[name, constant] : card.constants) {
      std::size_t choice = legal_in(cell, name);
      if (choice == nowhere)
        choice = usual != nowhere ? usual : fastest;
      constant.add(cell.launches, cell.variants[choice].nanoseconds, least);
    }
  }
  card.model.add(score);
  return score;
}

void TestSet::add_importance(SampleDecider &tree, const Timings &donors,
                             Importance &importance) const {
  constexpr std::size_t enough = 2000;
  const std::size_t stride = 1 + (timings.size() / enough);
  for (const Feature &feature : tree.features()) {
    double loss = 0;
    for (std::size_t at = 0; at < timings.size(); at += stride) {
      const Timing &timing = timings[at];
      const CellCosts &cell = costs[places[timing.cell]];
      const Timing &donor = donors[mix_bits(at + 1) % donors.size()];
      const std::size_t own = choice_in(cell, tree.decide(timing.row));
      const std::size_t other =
          choice_in(cell, tree.decide(timing.row, &feature, donor.row));
      loss += timing.launches * std::log(cell.variants[other].nanoseconds /
                                         cell.variants[own].nanoseconds);
    }
    importance[feature.name()] += loss * static_cast<double>(stride);
  }
}

} // namespace apollo::tune
