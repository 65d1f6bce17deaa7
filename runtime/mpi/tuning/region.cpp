#include "mpi/tuning/region.hpp"

#include "mpi/support/agreement.hpp"
#include "mpi/tuning/tuner.hpp"
#include "support/untrapped.hpp"

#include <apollo/mpi/region.hpp>

#include <algorithm>
#include <atomic>
#include <list>
#include <map>

namespace apollo::mpi {
namespace detail {
namespace {

thread_local RegionState *innermost_region = nullptr;
std::atomic<std::uint64_t> regions_made{0};

} // namespace

/// Its members are the operations that have run in it, on the same ranks. Which
/// of them it tunes is updated only at certain calls, the same on all ranks,
/// and only if they all find the same.
class RegionState {
public:
  explicit RegionState(MPI_Comm original) : comm(original) {
    require_same(comm.handle(), "region", "the operation", "region");
  }

  /// Leaves the members to themselves.
  ~RegionState() {
    close();
    for (const Member &member : members)
      if (const auto tuner = member.tuner.lock())
        tuner->region = {};
  }

  void begin() {
    if (comm.handle() == MPI_COMM_NULL)
      raise_here("region", "MPI has been finalised");
    if (is_open)
      raise_here("region", "the last begin() has had no end()");
    if (calls == next_update)
      update_members();
    if (schedule)
      schedule->begin();
    ++calls;
    is_open = true;
    outer = std::exchange(innermost_region, this);
  }

  void end() {
    if (!is_open)
      raise_here("region", "end() without a begin()");
    close();
    if (schedule && comm.handle() != MPI_COMM_NULL)
      schedule->end(1);
  }

  /// Passes it on to the outer region if it has other ranks.
  void add_member(const std::shared_ptr<Tuner> &tuner) {
    auto &unlike = tuner->region.unlike_regions;
    if (std::find(unlike.begin(), unlike.end(), serial) == unlike.end()) {
      if (have_same_ranks(comm.handle(), tuner->handle())) {
        tuner->region.is_member = true;
        return members.push_back({tuner, calls});
      }
      std::copy_backward(unlike.begin(), unlike.end() - 1, unlike.end());
      unlike.front() = serial;
    }
    if (outer != nullptr)
      outer->add_member(tuner);
  }

  bool is_settled() const {
    return !is_waiting && (!schedule || schedule->plan().is_settled);
  }

private:
  struct Member {
    std::weak_ptr<Tuner> tuner;
    std::uint64_t added_in; ///< The number of the region's call.
  };
  /// By identity, so that all ranks have them in the same order.
  using Tuners = std::map<std::uint64_t, std::shared_ptr<Tuner>>;

  static constexpr std::uint64_t shortest_update_interval = 16;
  /// Operations that seldom run may need much longer to settle.
  static constexpr std::uint64_t longest_wait = 192;

  void close() {
    is_open = false;
    // Regions may end in any order.
    RegionState **link = &innermost_region;
    while (*link != nullptr && *link != this)
      link = &(*link)->outer;
    if (*link != nullptr)
      *link = outer;
  }

  void update_members() {
    const Untimed untimed;
    members.remove_if([](const Member &one) { return one.tuner.expired(); });
    Tuners settled;
    is_waiting = false;
    for (const auto &[member, added_in] : members) {
      const auto tuner = member.lock();
      const std::uint64_t age = calls - added_in + 1;
      // One that is made anew for each step is left to itself.
      if (age < shortest_update_interval)
        continue;
      if (tuner->has_settled_alone())
        settled.emplace(tuner->identity(), tuner);
      else if (age < longest_wait)
        is_waiting = true;
    }

    std::vector<std::uint64_t> found;
    found.reserve(settled.size());
    for (const auto &[identity, tuner] : settled)
      found.push_back(identity);
    const auto of_first = broadcast_items(comm.handle(), found);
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

  void start_search(const Tuners &settled) {
    for (const auto &entry : tuned)
      if (const auto member = entry.lock())
        member->region.pin.reset();
    tuned.clear();
    schedule.reset();

    std::vector<Shortlist> shortlists;
    for (const auto &[identity, member] : settled)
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
        member->region.pin = {combination[i], plan.kept.front()[i],
                              plan.is_settled};
  }

  Communicator comm;
  const std::uint64_t serial = ++regions_made;
  std::uint64_t calls = 0;
  bool is_open = false;
  RegionState *outer = nullptr; ///< While it is open.

  std::list<Member> members;
  std::vector<std::uint64_t> identities; ///< Of those found at the last start.
  std::vector<std::weak_ptr<Tuner>> tuned; ///< Those that have a choice.
  std::optional<Schedule> schedule;
  bool is_waiting = true;
  std::uint64_t update_interval = shortest_update_interval;
  std::uint64_t next_update = shortest_update_interval;
};

bool is_any_region_open() { return innermost_region != nullptr; }

void join_open_region(const std::shared_ptr<Tuner> &tuner) {
  if (innermost_region != nullptr)
    innermost_region->add_member(tuner);
}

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
