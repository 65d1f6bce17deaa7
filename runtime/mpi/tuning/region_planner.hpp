// Decides what several operations run, from the time of a region around them.
//
// It starts from each one's own winner. A step is a playoff in which the best
// combination so far is the holder. There is one step for each operation, which
// varies that alone, and one that varies several at once, for alternatives that
// only pay together. The steps repeat until none of them gains.
#pragma once

#include "mpi/tuning/drift.hpp"
#include "mpi/tuning/plan.hpp"
#include "tuning/search/playoff.hpp"

#include <map>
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
  enum class Stage : std::uint8_t { probe, playoff, quiet, check };

  Plan start_step();
  Plan play();
  Plan end_step();
  Plan stay_quiet();
  Plan measure_best(Stage purpose);
  void add_alike_moves();
  void add_pair_moves();
  void add_to_field(const Combination &combination);

  std::vector<Shortlist> shortlists;
  Combination best;
  double cost = 0;
  DriftWatch watch;
  Stage stage = Stage::probe;
  bool is_synchronised = false;

  std::size_t steps = 0;
  std::size_t fruitless_steps = 0;
  std::vector<Combination> field; ///< The first is the holder.
  std::optional<runtime::Playoff> playoff;
  /// For each operation and alternative, the cost over the best when last
  /// tried.
  std::vector<std::map<std::size_t, double>> ratios;
};

} // namespace apollo::mpi::detail
