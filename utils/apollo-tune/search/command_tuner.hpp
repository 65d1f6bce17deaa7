// Adapts the runtime's Search to a command: it counts in runs, repeats them,
// and takes costs of either sign in the user's units. The Search compares them.
//
//   while (const auto combination = tuner.ask())
//     tuner.tell(run(*combination));
#pragma once

#include "process/outcome.hpp"
#include "tuning/search/search.hpp"

#include <map>

namespace apollo::tune {

struct TunerSettings {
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

class CommandTuner {
public:
  /// Throws std::invalid_argument if the budget is too small for the method.
  CommandTuner(const runtime::Space &space, const TunerSettings &settings);

  std::optional<std::size_t> ask() const;
  void tell(const RunOutcome &outcome);

  const TunerSettings &settings() const { return chosen; }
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
  TunerSettings chosen;
  runtime::Search search;
  std::size_t run_count = 0;
  std::map<std::size_t, std::vector<double>> tried;
  std::map<std::size_t, std::string> causes;
  std::vector<double> repeated; ///< Of the measurement under way.
};

} // namespace apollo::tune
