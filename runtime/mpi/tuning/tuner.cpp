#include "mpi/tuning/tuner.hpp"

#include "mpi/support/agreement.hpp"
#include "mpi/tuning/policy.hpp"
#include "mpi/tuning/preparations.hpp"
#include "mpi/tuning/region_members.hpp"
#include "mpi/tuning/report.hpp"
#include "mpi/tuning/schedule.hpp"
#include "support/untrapped.hpp"

#include <array>
#include <atomic>

namespace apollo::mpi::detail {
namespace {

/// The answer, like that of greatest_sizes(), is only for rank 0.
Layout layout_of(const Communicator &comm) {
  std::array<char, MPI_MAX_PROCESSOR_NAME> own{};
  int length = 0;
  MPI_Get_processor_name(own.data(), &length);
  auto first = own;
  MPI_Bcast(first.data(), first.size(), MPI_CHAR, 0, comm.handle());
  const int is_beside_first = own == first ? 1 : 0;
  Layout layout{comm.size(), 0};
  MPI_Reduce(&is_beside_first, &layout.ranks_on_first_node, 1, MPI_INT, MPI_SUM,
             0, comm.handle());
  return layout;
}

std::vector<double> greatest_sizes(const Communicator &comm,
                                   const std::vector<double> &own) {
  std::vector<double> greatest(own.size());
  if (!own.empty())
    MPI_Reduce(own.data(), greatest.data(), static_cast<int>(own.size()),
               MPI_DOUBLE, MPI_MAX, 0, comm.handle());
  return greatest;
}

std::uint64_t new_identity(const Communicator &comm) {
  static std::atomic<std::uint32_t> made{0};
  int process = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &process);
  std::uint64_t identity =
      (static_cast<std::uint64_t>(process) << 32U) | ++made;
  MPI_Bcast(&identity, 1, MPI_UINT64_T, 0, comm.handle());
  return identity;
}

} // namespace

struct Tuner::State final : Member {
  State(Communicator &comm, Subject what, SetUp set_up)
      : comm(comm), subject(std::move(what)),
        preparations(comm, subject.alternatives.size(), std::move(set_up)) {}

  void check_forced() {
    require_same(comm.handle(), subject.operation, "the implementation",
                 '"' + subject.forced + '"');
    if (subject.forced.empty())
      return;
    const auto forced = find_alternative(subject, subject.forced);
    if (!forced)
      raise_here(subject.operation,
                 no_such_alternative(subject, subject.forced));
    if (!preparations.prepare(*forced))
      raise_here(subject.operation, subject.forced + " is not available");
  }

  bool enter(std::size_t alternative, const Plan &plan) {
    std::vector<std::size_t> needed;
    needed.reserve(plan.visits.size() + plan.kept.size());
    for (const Visit &visit : plan.visits)
      needed.push_back(visit.combination.front());
    for (const Combination &kept : plan.kept)
      needed.push_back(kept.front());
    preparations.keep_only(needed);
    own = alternative;
    return preparations.prepare(alternative);
  }

  /// What the region asks for, unless that is no longer available.
  std::size_t run_pinned(const Pin &order) {
    if (order.is_settled && preparations.is_alone(order.running))
      return order.running;
    const Untimed untimed;
    if (!preparations.prepare(order.running))
      return prepared(own);
    if (order.is_settled)
      preparations.keep_only({order.running});
    return order.running;
  }

  std::size_t prepared(std::size_t alternative) {
    if (!preparations.prepare(alternative))
      raise_unavailable();
    return alternative;
  }

  [[noreturn]] void raise_unavailable() const {
    raise_here(subject.operation, "no implementation is available");
  }

  Choice choice() const {
    if (pin)
      return {subject.alternatives[pin->best].name, pin->is_settled};
    const Plan &plan = schedule->plan();
    const std::size_t best =
        plan.kept.empty() ? subject.usual : plan.kept.front().front();
    return {subject.alternatives[best].name, plan.is_settled};
  }

  MPI_Comm handle() const override { return comm.handle(); }
  std::uint64_t identity() const override { return number; }
  bool has_settled_alone() const override {
    return schedule->plan().is_settled;
  }

  Shortlist shortlist() override {
    std::vector<std::uint64_t> best;
    if (findings != nullptr)
      best = findings->shortlist();
    broadcast_words(comm.handle(), best);
    Shortlist list;
    for (const std::uint64_t alternative : best)
      list.push_back({alternative, subject.alternatives[alternative].name});
    return list;
  }

  Communicator &comm;
  const Subject subject;
  Preparations preparations;
  std::uint64_t number = 0;
  const Findings *findings = nullptr; ///< On rank 0, if it tunes.
  std::unique_ptr<Schedule> schedule;
  std::size_t own = 0; ///< What the schedule is visiting.
  bool is_call_scheduled = false;
  std::uint64_t calls = 0;
  std::uint64_t searching_calls = 0;
  std::unique_ptr<Cleanup> report;
};

Tuner::Tuner(Communicator &comm, Subject subject, SetUp set_up)
    : state(std::make_shared<State>(comm, std::move(subject),
                                    std::move(set_up))) {
  const Untimed untimed;
  const runtime::Untrapped untrapped;
  State &self = *state;
  self.check_forced();
  self.number = new_identity(comm);
  const Layout layout = layout_of(comm);
  const std::vector<double> sizes = greatest_sizes(comm, self.subject.sizes);
  Policy policy;
  if (comm.rank() == 0)
    policy = policy_for(self.subject, layout, sizes);
  self.findings = policy.findings;
  self.schedule = std::make_unique<Schedule>(
      comm, std::move(policy.planner),
      [&self](const Combination &combination, const Plan &plan) {
        return self.enter(combination.front(), plan);
      });
  if (comm.rank() == 0)
    self.report = report_at_end(self.subject, comm.size(), [&self] {
      return Usage{self.choice(), self.calls, self.searching_calls};
    });
}

Tuner::~Tuner() = default;

std::size_t Tuner::begin() {
  const runtime::Untrapped untrapped;
  State &self = *state;
  ++self.calls;
  if (!self.is_in_region && RegionMembers::is_any_open())
    RegionMembers::add_member(state);

  self.is_call_scheduled = !self.pin;
  if (self.pin) {
    self.searching_calls += self.pin->is_settled ? 0 : 1;
    return self.run_pinned(*self.pin);
  }
  if (!self.schedule->begin())
    self.raise_unavailable();
  self.searching_calls += self.schedule->plan().is_settled ? 0 : 1;
  // A region may have had it released.
  return self.prepared(self.own);
}

std::optional<std::size_t> Tuner::pass(double work) {
  State &self = *state;
  if (self.pin || RegionMembers::is_any_open() || !self.schedule->pass(work))
    return std::nullopt;
  ++self.calls;
  return self.prepared(self.own);
}

void Tuner::end(double work) {
  const runtime::Untrapped untrapped;
  if (state->is_call_scheduled)
    state->schedule->end(work);
}

Choice Tuner::choice() const { return state->choice(); }

std::uint64_t Tuner::identity() const { return state->number; }

} // namespace apollo::mpi::detail
