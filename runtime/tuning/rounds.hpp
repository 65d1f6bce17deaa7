// Runs a race in batches, for a client that learns several timings at once.
//
// All contenders that are left run in each round, and those that fall behind
// are dropped, until one is left or the budget is spent.
#pragma once

#include "tuning/race.hpp"
#include "tuning/ranking.hpp"

#include <map>
#include <optional>

namespace apollo::runtime {

class Rounds {
public:
  /// The fastest contender wins.
  static constexpr Race::Rules no_incumbent{1, 0};
  /// The first contender wins unless another proves this much faster.
  static constexpr Race::Rules with_incumbent(double margin) {
    return {1 - margin, 4};
  }

  /// `budget` is in measurements. It is exceeded only for a contender that is
  /// ahead of the incumbent but has yet to prove it.
  Rounds(const Batch &contenders, std::size_t budget, Race::Rules rules);

  /// What to measure now, once each and in order. Empty once it is decided.
  Batch ask() const;
  /// The costs of what ask() returned. An infinite one is a failure.
  void tell(const std::vector<double> &costs);

  /// The best so far. Nothing if all have failed.
  std::optional<std::size_t> winner() const;
  /// The winner's median cost. Needs a round.
  double winning_cost() const { return costs_of.at(race.leader()).typical(); }
  /// For each contender that was compared with the winner, its cost over that.
  std::map<std::size_t, double> ratios() const;

private:
  void withdraw(std::size_t failed);
  void eliminate();

  Race::Rules rules;
  Race race;
  Batch contenders; ///< Those that are left, best first.
  std::map<std::size_t, Samples> costs_of;
  std::size_t budget;
  std::size_t rounds = 0;
};

} // namespace apollo::runtime
