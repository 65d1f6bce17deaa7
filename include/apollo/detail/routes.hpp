// The fast path of a tuned launch: no clock, lock, allocation or look-up.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/kernel.hpp>

#include <cstdint>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

inline constexpr unsigned size_class_count = 64;

/// Two classes to each power of two. `trips` is not zero.
constexpr unsigned size_class(std::uint64_t trips) {
  const auto octave = static_cast<unsigned>(63 - __builtin_clzll(trips));
  const auto upper_half = static_cast<unsigned>((trips << 1U) >> octave) & 1U;
  const unsigned index = (2 * octave) + upper_half;
  return index < size_class_count ? index : size_class_count - 1;
}

constexpr std::uint64_t smallest_in_class(unsigned index) {
  return index < 2 ? 1 : std::uint64_t{2 + (index % 2)} << ((index / 2) - 1);
}

constexpr std::uint64_t trip_count(std::int64_t begin, std::int64_t end) {
  return static_cast<std::uint64_t>(end) - static_cast<std::uint64_t>(begin);
}

/// Moves whenever the choices made so far may no longer be legal.
APOLLO_EXPORT extern Atomic<std::uint32_t> routing_epoch;

/// The variants that a stub calls itself. Later ones are the runtime's.
enum Destination : std::uint8_t {
  to_seq,
  to_simd,
  to_avx2,
  to_avx512,
  to_runtime,
};

/// A variant, and how many more launches may take it unmeasured.
class Route {
public:
  static constexpr std::uint32_t most_launches = 0xFFFFFF;

  Route() = default;
  Route(std::uint8_t destination, std::uint32_t launches)
      : bits((launches * one_launch) + destination) {}

  bool is_open() const { return bits >= one_launch; }

  std::uint32_t launches_left() const { return bits / one_launch; }

  std::uint8_t destination() const {
    return static_cast<std::uint8_t>(bits % one_launch);
  }
  bool leads_to_seq() const { return destination() == to_seq; }

  std::uint8_t take() {
    bits -= one_launch;
    return destination();
  }

private:
  static constexpr std::uint32_t one_launch = 0x100;
  std::uint32_t bits = 0;
};

/// One thread's routes for one kernel and kind of segment, so that threads
/// share no cache line.
struct Routes {
  std::uint32_t epoch = 0;
  /// The version of the application's features that some route depends on.
  std::uint32_t features = 0;
  /// The version of the threshold below which launches use no threads.
  std::uint32_t threshold_version = 0;
  /// For the profile: launches that took a route, but had to run `seq`.
  std::uint32_t kept_in_order = 0;
  Route by_size[size_class_count];
};

/// Runs an auto_exec loop that has no open route, and may open one.
APOLLO_EXPORT void launch_tuned(Kernel &kernel, Routes &routes,
                                const Segment &segment, void *body);

/// Runs one whose route leads to the runtime.
APOLLO_EXPORT void launch_routed(Kernel &kernel, Routes &routes,
                                 std::uint8_t destination,
                                 const Segment &segment, void *body);

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
