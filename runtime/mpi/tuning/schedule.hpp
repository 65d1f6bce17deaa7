// Takes all ranks through the plans that rank 0 makes: counts and times their
// calls, and between two plans sends the times in and the next plan out.
#pragma once

#include "mpi/support/communicator.hpp"
#include "mpi/tuning/plan.hpp"

#include <functional>
#include <memory>

namespace apollo::mpi::detail {

/// While it lives, the thread's time does not count for any call that is open.
class Untimed {
public:
  Untimed();
  Untimed(const Untimed &) = delete;
  Untimed &operator=(const Untimed &) = delete;
  ~Untimed();

private:
  double start;
};

class Schedule {
public:
  /// Called on all ranks at the start of each visit. It answers alike on all,
  /// and false skips the visit.
  using Enter = std::function<bool(const Combination &, const Plan &)>;

  /// Collective. Only rank 0 has a planner.
  Schedule(Communicator &comm, std::unique_ptr<Planner> planner, Enter enter);

  /// False if nothing is left that could run.
  bool begin() {
    if (calls_left == 0 || current.is_timed)
      return begin_slowly();
    --calls_left;
    return true;
  }
  void end(double call_work) {
    work = call_work;
    if (current.is_timed)
      stop_clock();
  }

  /// Both at once, for a call that is not timed. False if this one may be.
  bool pass(double call_work) {
    if (calls_left == 0 || current.is_timed || !current.is_settled)
      return false;
    --calls_left;
    work = call_work;
    return true;
  }

  const Plan &plan() const { return current; }
  /// Collective. The planner's.
  runtime::Batch shortlist() const;

private:
  bool begin_slowly();
  void stop_clock();
  bool next_visit();
  void next_plan();
  void share(const Plan &plan);

  Communicator &comm;
  std::unique_ptr<Planner> planner;
  Enter enter;
  Plan current;
  std::uint64_t calls_left = 0; ///< Of the visit.
  double work = 1;

  bool is_visiting = false;
  std::vector<double> costs;  ///< Of the visits that are over.
  std::vector<double> times;  ///< Of this visit's calls, over their work.
  std::vector<double> pauses; ///< Of the plan.
  double set_up = 0;
  double last_reading = 0;
};

} // namespace apollo::mpi::detail
