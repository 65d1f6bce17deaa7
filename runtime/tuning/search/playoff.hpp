// Finds the best of a few close contenders within a budget. All that are left
// run in every round and are compared within it, so a machine whose speed
// changes favours none.
#pragma once

#include "tuning/search/strategy.hpp"

#include <map>
#include <optional>

namespace apollo::runtime {

/// A contender that wins unless another beats it by a share of its cost, and in
/// nearly every round.
struct Holder {
  std::size_t alternative;
  double margin;
};

class Playoff {
public:
  /// `budget` is in measurements. It is exceeded only for a contender that is
  /// ahead of the holder but has yet to prove it.
  Playoff(Batch field, std::size_t budget, std::optional<Holder> holder = {});

  /// Who runs in the next round, in order. Empty once it is decided.
  Batch plan() const;
  /// The costs of what plan() returned. An infinite one is a failure.
  void tell(const std::vector<double> &costs);

  /// The best so far. Nothing if all have failed.
  std::optional<std::size_t> winner() const;
  /// The winner's median cost. Needs a round.
  double winning_cost() const;
  /// For each contender that has not failed, its cost over the winner's.
  std::map<std::size_t, double> ratios() const;

private:
  std::vector<double> leads(std::size_t one, std::size_t other) const;
  std::size_t rounds_lost_to_holder(std::size_t contender) const;
  bool is_holder(std::size_t contender) const;
  bool has_holder() const;
  bool is_ahead_of_holder(std::size_t contender) const;
  void rank();
  void eliminate();

  Batch field; ///< Best first.
  std::size_t budget;
  std::optional<Holder> holder;
  std::size_t rounds = 0;
  /// The logarithm of the cost in each round that a contender took part in.
  std::map<std::size_t, std::vector<double>> results;
};

} // namespace apollo::runtime
