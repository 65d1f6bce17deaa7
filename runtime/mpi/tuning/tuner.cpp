#include "mpi/tuning/tuner.hpp"

#include "mpi/support/agreement.hpp"
#include "mpi/tuning/policy.hpp"
#include "mpi/tuning/report.hpp"
#include "support/untrapped.hpp"

#include <algorithm>
#include <atomic>

namespace apollo::mpi::detail {
namespace {

constexpr const char *none_available = "no implementation is available";

std::uint64_t new_identity(const Communicator &comm) {
  static std::atomic<std::uint32_t> made{0};
  const std::uint64_t process = query(MPI_Comm_rank, MPI_COMM_WORLD);
  return broadcast_value(comm.handle(), (process << 32U) | ++made);
}

} // namespace

Tuner::Tuner(Communicator &comm, Subject what, SetUp set_up)
    : comm(comm), subject(std::move(what)), set_up(std::move(set_up)),
      states(subject.alternatives.size(), State::absent) {
  const Untimed untimed;
  const runtime::Untrapped untrapped;
  check_forced();
  number = new_identity(comm);
  const OperationHistory history(comm, subject);
  schedule = std::make_unique<Schedule>(
      comm, comm.rank() == 0 ? planner_for(subject, history) : nullptr,
      [this](const Combination &combination, const Plan &plan) {
        return enter(combination.front(), plan);
      });
  if (comm.rank() == 0)
    report = report_at_end(subject, comm.size(), [this] {
      return Usage{choice(), calls, searching_calls};
    });
}

void Tuner::check_forced() {
  require_same(comm.handle(), subject.operation, "the implementation",
               '"' + subject.forced + '"');
  if (subject.forced.empty())
    return;
  const auto forced = find_alternative(subject, subject.forced);
  if (!forced)
    raise_here(subject.operation, no_such_alternative(subject, subject.forced));
  if (!prepare(*forced))
    raise_here(subject.operation, subject.forced + " is not available");
}

std::size_t Tuner::begin() {
  const runtime::Untrapped untrapped;
  ++calls;
  if (!region.is_member)
    join_open_region(self);
  is_call_scheduled = !region.pin;
  if (region.pin) {
    searching_calls += region.pin->is_settled ? 0 : 1;
    return run_pinned(*region.pin);
  }
  if (!schedule->begin())
    raise_here(subject.operation, none_available);
  searching_calls += schedule->plan().is_settled ? 0 : 1;
  // A region may have had it released.
  return prepared(own);
}

void Tuner::end(double work) {
  const runtime::Untrapped untrapped;
  if (is_call_scheduled)
    schedule->end(work);
}

std::optional<std::size_t> Tuner::pass(double work) {
  if (region.pin || is_any_region_open() || !schedule->pass(work))
    return std::nullopt;
  ++calls;
  return prepared(own);
}

Choice Tuner::choice() const {
  if (const auto &pin = region.pin)
    return {subject.alternatives[pin->best].name, pin->is_settled};
  const Plan &plan = schedule->plan();
  const std::size_t best =
      plan.kept.empty() ? subject.usual : plan.kept.front().front();
  return {subject.alternatives[best].name, plan.is_settled};
}

Shortlist Tuner::shortlist() const {
  Shortlist list;
  for (const std::size_t alternative : schedule->shortlist())
    list.push_back({alternative, subject.alternatives[alternative].name});
  return list;
}

bool Tuner::enter(std::size_t alternative, const Plan &plan) {
  std::vector<Combination> needed = plan.visits;
  needed.insert(needed.end(), plan.kept.begin(), plan.kept.end());
  keep_only(needed);
  own = alternative;
  return prepare(alternative);
}

/// What the region asks for, unless that is no longer available.
std::size_t Tuner::run_pinned(const Pin &pin) {
  if (pin.is_settled && ready == 1 && states[pin.running] == State::ready)
    return pin.running;
  const Untimed untimed;
  if (!prepare(pin.running))
    return prepared(own);
  if (pin.is_settled)
    keep_only({{pin.running}});
  return pin.running;
}

bool Tuner::prepare(std::size_t alternative) {
  State &state = states[alternative];
  if (state != State::absent)
    return state == State::ready;
  if (!holds_everywhere(comm.handle(), set_up.prepare(alternative))) {
    state = State::refused;
    set_up.release(alternative);
    return false;
  }
  state = State::ready;
  ++ready;
  return true;
}

std::size_t Tuner::prepared(std::size_t alternative) {
  if (states[alternative] != State::ready && !prepare(alternative))
    raise_here(subject.operation, none_available);
  return alternative;
}

void Tuner::keep_only(const std::vector<Combination> &needed) {
  for (std::size_t i = 0; i < states.size(); ++i)
    if (states[i] == State::ready &&
        std::count(needed.begin(), needed.end(), Combination{i}) == 0) {
      states[i] = State::absent;
      --ready;
      set_up.release(i);
    }
}

} // namespace apollo::mpi::detail
