// Chooses the variant of one launch of an auto_exec loop, runs it, and learns.
#pragma once

#include "kernel/runner.hpp"

#include <apollo/detail/routes.hpp>

namespace apollo::runtime {

/// Runs a variant that needed no picking.
void run_profiled(Runner &runner, const Variant &variant);

class TunedLaunch {
public:
  TunedLaunch(Runner &runner, const Launch &launch);

  /// Takes the route for its size, or else may open it.
  void run(detail::Routes &routes);

private:
  struct Run {
    Runner::Outcome outcome;
    /// Without moving Resident arrays, which later launches gain from.
    double seconds;

    bool has_fallen_back() const { return outcome != Runner::Outcome::ran; }
  };

  bool run_placed(detail::Routes &routes, bool places_each_launch);
  std::optional<Side> choose_side(Placement *placement);
  void open_route(detail::Routes &routes) const;
  Run run_in_parallel();
  Run run_at_top_level(bool is_in_trial, bool is_timed = false);
  void pick_in(Context context);
  /// The same, but passes over a trial of the GPU that cannot win.
  void pick_worthwhile_in(Context context);
  bool is_worth_trying_device(Placement &placement);
  std::vector<std::size_t> offloaded_alternatives() const;
  const Variant &picked() const;
  Run run_picked(SideChoice side_choice, bool is_timed);
  Run run_or_withdraw(bool is_timed = false);

  Runner &runner;
  KernelTuning &kernel;
  const detail::Segment &segment;
  LaunchFeatures features;
  TuningContext *tuning_context = nullptr;
  Pick pick;
};

} // namespace apollo::runtime
