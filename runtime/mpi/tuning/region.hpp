// How a Region finds the operations that run in it, and steers them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

namespace apollo::mpi::detail {

class Tuner;

/// What a region has a member run, in place of the member's own plans.
struct Pin {
  std::size_t running;
  std::size_t best;
  bool is_settled;
};

/// What regions keep in each tuner.
struct RegionMembership {
  bool is_member = false;
  std::optional<Pin> pin;
  /// The serials of the latest regions that had other ranks, which saves each
  /// call in those a comparison of communicators.
  std::array<std::uint64_t, 8> unlike_regions{};
};

/// In this thread.
bool is_any_region_open();
/// The innermost one that has the tuner's ranks, if there is one.
void join_open_region(const std::shared_ptr<Tuner> &tuner);

} // namespace apollo::mpi::detail
