// The `private` variants of a loop whose atomic sums have unused results. Each
// thread adds to zeroed copies of the addresses that it meets, and at the end
// adds those atomically to the originals. The plugin's optimiser rewrites the
// updates (lib/Optimise/PrivateCopies.h), and knows these names and layouts.
#pragma once

#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

enum class Summand : std::uint8_t { int32, int64, float32, float64 };

/// The addresses from `low` to `low + size` have copies `shift` bytes further.
struct CopiedRange {
  std::uint64_t low;
  std::uint64_t size;
  std::uint64_t shift;
};

struct PrivateCopies {
  /// Around all that have copies. It has no shift.
  CopiedRange hull;
  /// For each update in the body, where it last went.
  CopiedRange of_update[32];
  /// How many more bytes are worth copying, as each must be looked at again.
  /// A miss counts as some bytes too.
  std::uint64_t budget;
};

APOLLO_EXPORT void begin_private_copies(PrivateCopies &copies,
                                        std::uint64_t trips) noexcept;
/// Leaves no copy.
APOLLO_EXPORT void merge_private_copies(PrivateCopies &copies) noexcept;

// Only the optimiser's code calls these.
extern "C" {
/// For an address outside the update's range. `term` holds a `Summand`'s bits.
APOLLO_EXPORT void apollo_add_privately(PrivateCopies &copies,
                                        std::uint32_t update, void *address,
                                        std::uint32_t summand,
                                        std::uint64_t term) noexcept;
/// Before the body accesses these bytes in any other way. Null is for all.
APOLLO_EXPORT void apollo_merge_private_bytes(PrivateCopies &copies,
                                              const void *address,
                                              std::uint64_t size) noexcept;
}

} // namespace APOLLO_INTERFACE

class PrivateCopiesScope {
public:
  [[gnu::always_inline]] explicit PrivateCopiesScope(std::uint64_t trips) {
    begin_private_copies(copies, trips);
  }
  PrivateCopiesScope(const PrivateCopiesScope &) = delete;
  PrivateCopiesScope &operator=(const PrivateCopiesScope &) = delete;
  [[gnu::always_inline]] ~PrivateCopiesScope() { merge_private_copies(copies); }

private:
  PrivateCopies copies;
};

template <class HostLoop> struct WithPrivateCopies {
  template <class Space, class Body>
  [[gnu::noinline]] static void run(Space space, Body &body, Subtotals to) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an index keeps its sign
    const PrivateCopiesScope scope(static_cast<std::uint64_t>(space.end) -
                                   static_cast<std::uint64_t>(space.begin));
    HostLoop::loop(space, body, to);
  }
};

} // namespace apollo::detail
