#include "mpi/tuning/roster.hpp"

#include <algorithm>

namespace apollo::mpi::detail {
namespace {

thread_local Roster *innermost_roster = nullptr;

} // namespace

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

void Roster::enlist(const std::shared_ptr<Member> &member) {
  member->is_enlisted = true;
  for (Roster *roster = innermost_roster; roster != nullptr;
       roster = roster->outer) {
    int relation = MPI_UNEQUAL;
    MPI_Comm_compare(roster->comm, member->handle(), &relation);
    if (relation != MPI_UNEQUAL)
      return roster->enlisted.push_back({member, roster->openings});
  }
}

} // namespace apollo::mpi::detail
