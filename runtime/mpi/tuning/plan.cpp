#include "mpi/tuning/plan.hpp"

#include "tuning/statistics.hpp"

#include <algorithm>

namespace apollo::mpi::detail {

Plan settled_plan(const Combination &winner, std::uint64_t calls) {
  Plan plan{{{winner, calls}}, {winner}};
  plan.is_settled = true;
  return plan;
}

std::vector<std::uint64_t> encode(const Plan &plan) {
  std::vector<std::uint64_t> words{plan.is_timed, plan.is_synchronised,
                                   plan.is_settled, plan.visits.size(),
                                   plan.kept.size()};
  const auto append = [&](const Combination &combination) {
    words.push_back(combination.size());
    words.insert(words.end(), combination.begin(), combination.end());
  };
  for (const Visit &visit : plan.visits) {
    append(visit.combination);
    words.push_back(visit.calls);
  }
  std::for_each(plan.kept.begin(), plan.kept.end(), append);
  return words;
}

Plan decode_plan(const std::vector<std::uint64_t> &words) {
  auto word = words.begin();
  const auto take = [&] { return *word++; };
  const auto read = [&](Combination &combination) {
    combination.resize(take());
    std::generate(combination.begin(), combination.end(), take);
  };
  Plan plan;
  plan.is_timed = take() != 0;
  plan.is_synchronised = take() != 0;
  plan.is_settled = take() != 0;
  plan.visits.resize(take());
  plan.kept.resize(take());
  for (Visit &visit : plan.visits) {
    read(visit.combination);
    visit.calls = take();
  }
  std::for_each(plan.kept.begin(), plan.kept.end(), read);
  return plan;
}

double cost_of_visit(std::vector<double> times) {
  constexpr double disturbed_factor = 2;
  constexpr double least_cost = 1e-30;
  if (times.size() < 2)
    return least_cost;
  times.erase(times.begin());
  return std::max(runtime::mean_without_outliers(times, disturbed_factor).mean,
                  least_cost);
}

bool needs_barriers(double pause, double seconds) {
  constexpr double shortest_computation = 2e-6;
  return pause > std::max(shortest_computation, seconds / 4);
}

} // namespace apollo::mpi::detail
