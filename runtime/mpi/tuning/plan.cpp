#include "mpi/tuning/plan.hpp"

#include "tuning/statistics.hpp"

#include <algorithm>

namespace apollo::mpi::detail {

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
