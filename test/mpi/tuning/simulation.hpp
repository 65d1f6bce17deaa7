// Runs planners on made-up costs, without MPI or a clock.
#pragma once

#include "mpi/tuning/plan.hpp"
#include "mpi/tuning/subject.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

namespace apollo::mpi::detail {

struct Noise {
  double spread = 0.03; ///< Log-normal.
  double outliers =
      0.03; ///< The share of calls that take 2 to 10 times as long.
};

class Simulation {
public:
  /// The true cost. Infinite if it cannot be provided.
  using Cost = std::function<double(const Combination &)>;

  Simulation(Planner &planner, Cost cost, unsigned seed, Noise noise = {})
      : cost(std::move(cost)), planner(planner), plan(planner.first()),
        random(seed), noise(noise) {}

  void run_plan() {
    Outcome outcome;
    outcome.pause = pause;
    for (const Combination &visit : plan.visits)
      outcome.costs.push_back(run_visit(visit));
    plan = planner.next(outcome);
  }

  const Combination &settle() {
    while (!plan.is_settled && !plan.visits.empty())
      run_plan();
    return best();
  }

  void run_until(std::uint64_t total) {
    while (calls < total)
      run_plan();
  }

  const Combination &best() const { return plan.kept.at(0); }

  Cost cost;
  double pause = 0;
  Planner &planner;
  Plan plan;
  std::uint64_t calls = 0;
  std::uint64_t timed_calls = 0;
  std::uint64_t searching_calls = 0;
  double seconds = 0;

private:
  double run_visit(const Combination &visit) {
    const double truth = cost(visit);
    if (!std::isfinite(truth))
      return truth;
    calls += plan.calls;
    seconds += truth * static_cast<double>(plan.calls);
    if (!plan.is_timed)
      return cost_of_visit({});
    timed_calls += plan.calls;
    searching_calls += plan.is_settled ? 0 : plan.calls;
    std::vector<double> times(plan.calls);
    for (double &time : times) {
      time = truth * std::lognormal_distribution(0.0, noise.spread)(random);
      if (std::bernoulli_distribution(noise.outliers)(random))
        time *= std::uniform_real_distribution(2.0, 10.0)(random);
    }
    times.front() *= 2;
    return cost_of_visit(times);
  }

  std::mt19937 random;
  Noise noise;
};

/// 35 alternatives like a halo exchange's, all guessed to cost the same. Their
/// costs are a product of random effects, and those of the last three
/// primitives are 30 to 800 times as high.
struct MadeUpHalo {
  explicit MadeUpHalo(unsigned seed) {
    std::mt19937 random(seed);
    const auto effect = [&](double spread) {
      return std::lognormal_distribution(0.0, spread)(random);
    };
    const double partners[] = {1, effect(0.15)};
    const double packings[] = {1, effect(0.3), effect(0.3)};
    for (int primitive = 0; primitive < 11; ++primitive) {
      const bool is_slow = primitive >= 8;
      const double base =
          1e-5 *
          (is_slow ? 30 * std::pow(800 / 30.0,
                                   std::generate_canonical<double, 32>(random))
                   : effect(0.25));
      for (int partner = 0; partner < (primitive < 2 || is_slow ? 2 : 1);
           ++partner)
        for (int packing = 0; packing < (is_slow          ? 1
                                         : primitive == 7 ? 2
                                                          : 3);
             ++packing)
          add({primitive, partner, packing},
              base * partners[partner] * packings[packing] * effect(0.07));
    }
  }

  void add(const std::vector<int> &values, double cost) {
    Alternative alternative;
    for (const int value : values) {
      alternative.attributes.push_back(std::to_string(value));
      alternative.name += "-" + std::to_string(value);
    }
    subject.alternatives.push_back(alternative);
    costs.push_back(cost);
  }

  double least() const { return *std::min_element(costs.begin(), costs.end()); }
  Simulation::Cost cost() const {
    return [this](const Combination &one) { return costs[one.front()]; };
  }

  Subject subject;
  std::vector<double> costs;
};

} // namespace apollo::mpi::detail
