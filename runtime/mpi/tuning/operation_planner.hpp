// Decides what one operation runs.
//
//   probe -> screening -> race -> settled -> probe -> challenge
//                ^                   ^____________________|
//                |____________________________ drift _____|
//
// A probe finds out whether timed calls need barriers. A challenge is a race of
// the winner against a few rivals, which also corrects an unlucky search or a
// wrong prediction.
#pragma once

#include "mpi/tuning/check_interval.hpp"
#include "mpi/tuning/findings.hpp"
#include "mpi/tuning/plan.hpp"
#include "tuning/rounds.hpp"
#include "tuning/search/screening.hpp"

#include <functional>
#include <memory>

namespace apollo::mpi::detail {

class OperationPlanner final : public Planner {
public:
  using Learnt = std::function<void(const Findings &)>;

  /// The subject must outlive it. `learnt` hears of each search's result, and
  /// of each change of winner.
  OperationPlanner(const Subject &subject, Findings start, Learnt learnt);

  Plan first() override;
  Plan next(const Outcome &outcome) override;

  /// The winner, and then the few that came closest to it.
  runtime::Batch shortlist() const override;
  const Findings &findings() const { return known; }

private:
  Plan probe();
  Plan after_probe(const Outcome &outcome);
  Plan start_search();
  Plan screen();
  Plan start_race();
  Plan start_challenge();
  Plan next_round();
  Plan conclude();
  Plan stay_settled();
  Plan measure(const runtime::Batch &batch, std::uint64_t calls);
  runtime::Batch finalists() const;
  runtime::Race::Rules put_incumbent_first(runtime::Batch &contenders) const;
  double affordable_ratio() const;
  bool is_available(std::size_t alternative) const;

  const Subject &subject;
  Findings known;
  Learnt learnt;
  CheckInterval interval;

  /// The latest plan is a probe, a batch of `screening`, a round of `race`, or
  /// else settled.
  bool is_probing = false;
  runtime::Batch running; ///< What the latest plan visits.
  std::unique_ptr<runtime::Screening> screening;
  std::optional<std::size_t> favourite; ///< Until its second look.
  std::unique_ptr<runtime::Rounds> race;
  std::uint64_t search_calls = 0;
  std::uint64_t settled_calls = 0;
  std::uint64_t calls_per_visit = 0; ///< Of the race.
  std::vector<unsigned> challenges_lost;
  bool is_synchronised = false;
  double work = 1;
  double pause = 0;
  double set_up = 0; ///< Since the last settled plan began.
};

} // namespace apollo::mpi::detail
