// How a Region finds the operations that run in it, and what it sees of them.
#pragma once

#include "mpi/tuning/region_planner.hpp"

#include <mpi.h>

#include <array>
#include <memory>
#include <optional>

namespace apollo::mpi::detail {

/// What a region has a member run, in place of the member's own plans.
struct Pin {
  std::size_t running;
  std::size_t best;
  bool is_settled;
};

class Member {
public:
  virtual ~Member() = default;

  virtual MPI_Comm handle() const = 0;
  /// The same on all its ranks, and no other operation's.
  virtual std::uint64_t identity() const = 0;
  virtual bool has_settled_alone() const = 0;
  /// Collective.
  virtual Shortlist shortlist() = 0;

  std::optional<Pin> pin;
  bool is_in_region = false;
  /// The serials of the latest regions that had other ranks, which saves each
  /// call in those a comparison of communicators.
  std::array<std::uint64_t, 8> unlike_regions{};
};

/// The operations that have run in a region, on the same ranks as it.
class RegionMembers {
public:
  struct Entry {
    std::weak_ptr<Member> member;
    std::uint64_t added_in; ///< The number of the region's call.
  };

  explicit RegionMembers(MPI_Comm comm);
  RegionMembers(const RegionMembers &) = delete;
  RegionMembers &operator=(const RegionMembers &) = delete;
  /// Leaves the members to themselves.
  ~RegionMembers();

  /// Between these, it takes in what this thread runs and no other has taken.
  void open();
  void close();
  bool is_open() const { return is_entered; }
  std::uint64_t calls() const { return openings; }

  /// Of the living members.
  const std::vector<Entry> &entries();

  /// In this thread.
  static bool is_any_open();
  /// In the innermost open one that has the member's ranks, if there is one.
  static void add_member(const std::shared_ptr<Member> &member);

private:
  bool has_ranks_of(Member &member) const;

  MPI_Comm comm;
  std::uint64_t serial;
  std::vector<Entry> added;
  std::uint64_t openings = 0;
  bool is_entered = false;
  RegionMembers *outer = nullptr;
};

} // namespace apollo::mpi::detail
