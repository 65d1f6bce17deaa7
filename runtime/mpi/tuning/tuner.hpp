// The choice among the alternatives of one operation, on which all ranks agree.
//
//   const std::size_t alternative = tuner.begin();
//   run(alternative);
//   tuner.end();
#pragma once

#include "mpi/tuning/region.hpp"
#include "mpi/tuning/region_planner.hpp"
#include "mpi/tuning/schedule.hpp"
#include "mpi/tuning/subject.hpp"

#include <apollo/mpi/choice.hpp>

#include <memory>
#include <optional>

namespace apollo::mpi::detail {

/// They are called on all ranks at once, so they may be collective, and never
/// between begin() and end(). Their time is not counted.
struct SetUp {
  /// Called before an alternative runs, unless it is still prepared. If it
  /// returns false on any rank, all release it and never ask for it again.
  /// It must not throw, as the other ranks may be in a collective of its own.
  std::function<bool(std::size_t)> prepare;
  /// Called for one that has failed or lost, but not by ~Tuner().
  std::function<void(std::size_t)> release;
};

/// All ranks of the communicator make the same calls in the same order. It
/// uses only MPI's collectives on it, so it takes no tags. Destroying it is not
/// collective, and is safe after MPI_Finalize.
class Tuner {
public:
  /// Collective. The communicator must outlive it. Throws Error on all ranks if
  /// `what.forced` differs among them, is unknown or cannot be provided.
  Tuner(Communicator &comm, Subject what, SetUp set_up);
  Tuner(const Tuner &) = delete;
  Tuner &operator=(const Tuner &) = delete;

  /// The prepared alternative that this call runs.
  std::size_t begin();
  /// Never communicates. Where calls differ in size, `work` is what their cost
  /// is roughly proportional to.
  void end(double work = 1);
  /// In place of both, before a settled call. If it gives nothing, it has done
  /// nothing.
  std::optional<std::size_t> pass(double work);

  Choice choice() const;
  /// The same on all its ranks, and no other tuner's.
  std::uint64_t identity() const { return number; }

  // For regions.
  MPI_Comm handle() const { return comm.handle(); }
  bool has_settled_alone() const { return schedule->plan().is_settled; }
  /// Collective.
  Shortlist shortlist() const;
  RegionMembership region;

private:
  enum class State : std::uint8_t { absent, ready, refused };

  void check_forced();
  bool enter(std::size_t alternative, const Plan &plan);
  std::size_t run_pinned(const Pin &pin);
  /// Collective unless it is ready or refused. Whether all ranks can provide
  /// it.
  bool prepare(std::size_t alternative);
  std::size_t prepared(std::size_t alternative);
  /// Collective.
  void keep_only(const std::vector<Combination> &needed);

  Communicator &comm;
  const Subject subject;
  const SetUp set_up;
  std::vector<State> states; ///< The same on all ranks.
  std::size_t ready = 0;
  std::uint64_t number = 0;
  std::unique_ptr<Schedule> schedule;
  std::size_t own = 0; ///< What the schedule is visiting.
  bool is_call_scheduled = false;
  std::uint64_t calls = 0;
  std::uint64_t searching_calls = 0;
  std::unique_ptr<Cleanup> report;
  /// Owns nothing, but tells a region whether this tuner still lives.
  const std::shared_ptr<Tuner> self{this, [](Tuner *) {}};
};

} // namespace apollo::mpi::detail
