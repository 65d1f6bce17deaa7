#include "mpi/tuning/roster.hpp"

#include <algorithm>
#include <atomic>

namespace apollo::mpi::detail {
namespace {

thread_local Roster *innermost_roster = nullptr;
std::atomic<std::uint64_t> rosters_made{0};

} // namespace

Roster::Roster(MPI_Comm comm) : comm(comm), serial(++rosters_made) {}

Roster::~Roster() {
  close();
  for (const Entry &entry : enlisted)
    if (const auto member = entry.member.lock()) {
      member->pin.reset();
      member->is_enlisted = false;
    }
}

void Roster::open() {
  ++openings;
  is_entered = true;
  outer = innermost_roster;
  innermost_roster = this;
}

void Roster::close() {
  is_entered = false;
  // Regions may end in any order.
  Roster **link = &innermost_roster;
  while (*link != nullptr && *link != this)
    link = &(*link)->outer;
  if (*link != nullptr)
    *link = outer;
}

const std::vector<Roster::Entry> &Roster::entries() {
  enlisted.erase(
      std::remove_if(enlisted.begin(), enlisted.end(),
                     [](const Entry &entry) { return entry.member.expired(); }),
      enlisted.end());
  return enlisted;
}

bool Roster::is_any_open() { return innermost_roster != nullptr; }

bool Roster::has_ranks_of(Member &member) const {
  auto &unlike = member.unlike_rosters;
  if (std::find(unlike.begin(), unlike.end(), serial) != unlike.end())
    return false;
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(comm, member.handle(), &relation);
  if (relation != MPI_UNEQUAL)
    return true;
  std::copy_backward(unlike.begin(), unlike.end() - 1, unlike.end());
  unlike.front() = serial;
  return false;
}

void Roster::enlist(const std::shared_ptr<Member> &member) {
  for (Roster *roster = innermost_roster; roster != nullptr;
       roster = roster->outer)
    if (roster->has_ranks_of(*member)) {
      member->is_enlisted = true;
      return roster->enlisted.push_back({member, roster->openings});
    }
}

} // namespace apollo::mpi::detail
