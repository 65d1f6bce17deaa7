// Decides which trials are worth their cost.
#pragma once

#include "tuning/estimates.hpp"
#include "tuning/trials.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace apollo::runtime {

/// One budget for all sizes, so that long runs pay for trials on short ones.
class TrialBudget {
public:
  explicit TrialBudget(const std::vector<CostModel> &models);

  /// The leader has run for this long.
  void earn(double seconds);
  /// A run of `alternative` took `seconds`, where the leader takes `usual`.
  void charge(std::size_t alternative, double seconds, double usual);
  void note_run(std::size_t alternative) { has_run[alternative] = true; }

  /// The most promising trial that is due and affordable.
  std::optional<Trials::Trial> next_trial(const Trials &trials,
                                          const Estimates &estimates,
                                          double least_per_item) const;

private:
  /// What trials of its code imply for it, or zero.
  double ratio_by_same_code(std::size_t alternative, const Trials &trials,
                            const Estimates &estimates) const;

  std::vector<CostModel> models;
  /// Lets short runs explore from the start.
  double seconds_available = 20e-6;
  std::vector<bool> has_run;
  /// No model tells the alternatives apart, so each must run once.
  bool are_models_alike;
};

} // namespace apollo::runtime
