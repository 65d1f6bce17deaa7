// Decides what several operations run, from the time of a region around them.
//
// It starts from each one's own winner. A step is a race in which the best
// combination so far is the incumbent. There is one step for each operation,
// which varies that alone, and one that varies several at once, for
// alternatives that only pay together. The steps repeat until none of them
// gains.
#pragma once

#include "mpi/tuning/check_interval.hpp"
#include "mpi/tuning/plan.hpp"
#include "tuning/rounds.hpp"

#include <map>
#include <memory>
#include <string>

namespace apollo::mpi::detail {

struct Listed {
  std::size_t alternative;
  std::string name;
};

/// What an operation might run, its own winner first.
using Shortlist = std::vector<Listed>;

class RegionPlanner final : public Planner {
public:
  explicit RegionPlanner(std::vector<Shortlist> shortlists);

  Plan first() override;
  Plan next(const Outcome &outcome) override;

private:
  enum class Stage : std::uint8_t { probe, race, settled, check };

  Plan start_step();
  Plan next_round();
  Plan end_step();
  Plan stay_settled();
  Plan measure_best(Stage purpose);
  void add_alike_moves();
  void add_pair_moves();
  void add_contender(const Combination &combination);

  std::vector<Shortlist> shortlists;
  Combination best;
  double cost = 0;
  CheckInterval interval;
  Stage stage = Stage::probe;
  bool is_synchronised = false;

  std::size_t steps = 0;
  std::size_t steps_without_gain = 0;
  std::vector<Combination> contenders; ///< The first is the incumbent.
  std::unique_ptr<runtime::Rounds> race;
  /// For each operation and alternative, the cost over the best when last
  /// tried.
  std::vector<std::map<std::size_t, double>> ratios;
};

} // namespace apollo::mpi::detail
