#include "mpi/tuning/region_members.hpp"

#include <algorithm>
#include <atomic>

namespace apollo::mpi::detail {
namespace {

thread_local RegionMembers *innermost_members = nullptr;
std::atomic<std::uint64_t> member_lists_made{0};

} // namespace

RegionMembers::RegionMembers(MPI_Comm comm)
    : comm(comm), serial(++member_lists_made) {}

RegionMembers::~RegionMembers() {
  close();
  for (const Entry &entry : added)
    if (const auto member = entry.member.lock()) {
      member->pin.reset();
      member->is_in_region = false;
    }
}

void RegionMembers::open() {
  ++openings;
  is_entered = true;
  outer = innermost_members;
  innermost_members = this;
}

void RegionMembers::close() {
  is_entered = false;
  // Regions may end in any order.
  RegionMembers **link = &innermost_members;
  while (*link != nullptr && *link != this)
    link = &(*link)->outer;
  if (*link != nullptr)
    *link = outer;
}

const std::vector<RegionMembers::Entry> &RegionMembers::entries() {
  added.erase(
      std::remove_if(added.begin(), added.end(),
                     [](const Entry &entry) { return entry.member.expired(); }),
      added.end());
  return added;
}

bool RegionMembers::is_any_open() { return innermost_members != nullptr; }

bool RegionMembers::has_ranks_of(Member &member) const {
  auto &unlike = member.unlike_regions;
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

void RegionMembers::add_member(const std::shared_ptr<Member> &member) {
  for (RegionMembers *members = innermost_members; members != nullptr;
       members = members->outer)
    if (members->has_ranks_of(*member)) {
      member->is_in_region = true;
      return members->added.push_back({member, members->openings});
    }
}

} // namespace apollo::mpi::detail
