// A search of the runtime, told in runs of a command and in the user's units.
//
//   while (const auto combination = exploration.ask())
//     exploration.tell(run(*combination));
#pragma once

#include "search/outcome.hpp"
#include "tuning/search/search.hpp"

#include <map>

namespace apollo::tune {

struct ExplorationPlan {
  runtime::SearchMethod method;
  std::optional<std::size_t> budget; ///< In runs.
  std::size_t repeats = 1;
  bool maximises = false;
};

struct RankedCombination {
  std::size_t combination;
  double cost;
  /// How much worse than the winner's, as a share of that. Infinite if that is
  /// 0.
  double loss;
  std::size_t runs;
  double lowest; ///< Of its runs.
  double highest;
};

class Exploration {
public:
  /// Throws std::invalid_argument if the budget is too small for the method.
  Exploration(const runtime::Space &space, const ExplorationPlan &plan);

  std::optional<std::size_t> ask() const;
  void tell(const RunOutcome &outcome);

  const ExplorationPlan &plan() const { return terms; }
  std::size_t runs() const { return run_count; }
  /// An estimate.
  std::size_t runs_left() const;
  std::size_t combinations_tried() const { return tried.size(); }
  /// The cause for each combination that failed.
  const std::map<std::size_t, std::string> &failures() const { return causes; }
  /// The winner first.
  std::vector<RankedCombination> ranking() const;
  std::vector<runtime::Share> shares() const { return search.shares(); }

private:
  ExplorationPlan terms;
  runtime::Search search;
  std::size_t run_count = 0;
  std::map<std::size_t, std::vector<double>> tried;
  std::map<std::size_t, std::string> causes;
  std::vector<double> repeated; ///< Of the measurement under way.
};

} // namespace apollo::tune
