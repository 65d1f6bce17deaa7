#include "mpi/support/agreement.hpp"
#include "mpi/tuning/region_members.hpp"
#include "mpi/tuning/schedule.hpp"
#include "support/untrapped.hpp"

#include <apollo/mpi/region.hpp>

#include <algorithm>

namespace apollo::mpi {
namespace detail {

/// Which operations it tunes is updated only at certain calls, the same on all
/// ranks, and only if they all find the same.
class RegionState {
public:
  explicit RegionState(MPI_Comm original)
      : comm(original), members(comm.handle()) {
    require_same(comm.handle(), "region", "the operation", "region");
  }

  void begin() {
    if (comm.handle() == MPI_COMM_NULL)
      raise_here("region", "MPI has been finalised");
    if (members.is_open())
      raise_here("region", "the last begin() has had no end()");
    if (members.calls() == next_update)
      update_members();
    if (schedule)
      schedule->begin();
    members.open();
  }

  void end() {
    if (!members.is_open())
      raise_here("region", "end() without a begin()");
    members.close();
    if (schedule && comm.handle() != MPI_COMM_NULL)
      schedule->end(1);
  }

  bool is_settled() const {
    return !is_waiting && (!schedule || schedule->plan().is_settled);
  }

private:
  using Members = std::vector<std::shared_ptr<Member>>;

  static constexpr std::uint64_t shortest_update_interval = 16;
  /// Operations that seldom run may need much longer to settle.
  static constexpr std::uint64_t longest_wait = 192;

  void update_members() {
    const Untimed untimed;
    Members settled;
    is_waiting = false;
    for (const auto &[entry, added_in] : members.entries()) {
      const auto member = entry.lock();
      const std::uint64_t age = members.calls() - added_in + 1;
      // One that is made anew for each step is left to itself.
      if (age < shortest_update_interval)
        continue;
      if (member->has_settled_alone())
        settled.push_back(member);
      else if (age < longest_wait)
        is_waiting = true;
    }
    std::sort(settled.begin(), settled.end(),
              [](const auto &one, const auto &other) {
                return one->identity() < other->identity();
              });

    std::vector<std::uint64_t> found;
    found.reserve(settled.size());
    for (const auto &member : settled)
      found.push_back(member->identity());
    std::vector<std::uint64_t> of_first = found;
    broadcast_words(comm.handle(), of_first);
    is_waiting =
        !holds_everywhere(comm.handle(), !is_waiting && found == of_first);
    if (!is_waiting && found != identities) {
      identities = found;
      start_search(settled);
    }
    update_interval =
        is_settled() ? std::min(2 * update_interval, CheckInterval::shortest)
                     : shortest_update_interval;
    next_update += update_interval;
  }

  void start_search(const Members &settled) {
    for (const auto &entry : tuned)
      if (const auto member = entry.lock())
        member->pin.reset();
    tuned.clear();
    schedule.reset();

    std::vector<Shortlist> shortlists;
    for (const auto &member : settled)
      if (Shortlist shortlist = member->shortlist(); shortlist.size() > 1) {
        tuned.push_back(member);
        shortlists.push_back(std::move(shortlist));
      }
    if (tuned.empty())
      return;
    std::unique_ptr<Planner> planner;
    if (comm.rank() == 0)
      planner = std::make_unique<RegionPlanner>(std::move(shortlists));
    schedule.emplace(comm, std::move(planner),
                     [this](const Combination &combination, const Plan &plan) {
                       pin_members(combination, plan);
                       return true;
                     });
  }

  void pin_members(const Combination &combination, const Plan &plan) const {
    for (std::size_t i = 0; i < tuned.size(); ++i)
      if (const auto member = tuned[i].lock())
        member->pin = {combination[i], plan.kept.front()[i], plan.is_settled};
  }

  Communicator comm;
  RegionMembers members;
  std::vector<std::uint64_t> identities; ///< Of those found at the last start.
  std::vector<std::weak_ptr<Member>> tuned; ///< Those that have a choice.
  std::optional<Schedule> schedule;
  bool is_waiting = true;
  std::uint64_t update_interval = shortest_update_interval;
  std::uint64_t next_update = shortest_update_interval;
};

} // namespace detail

Region::Region(MPI_Comm comm)
    : state(std::make_unique<detail::RegionState>(comm)) {}
Region::Region(Region &&other) noexcept = default;
Region &Region::operator=(Region &&other) noexcept = default;
Region::~Region() = default;

void Region::begin() {
  const runtime::Untrapped untrapped;
  get().begin();
}

void Region::end() {
  const runtime::Untrapped untrapped;
  get().end();
}

bool Region::is_settled() const { return get().is_settled(); }

detail::RegionState &Region::get() const {
  if (state == nullptr)
    detail::raise_here("region", "it has been moved from");
  return *state;
}

} // namespace apollo::mpi
