// What generated code tells the runtime about a kernel.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/interface.hpp>
#include <apollo/detail/space.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::runtime {
class KernelState;
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

class Footprint;
struct DeviceLaunch;
namespace results {
struct Info;
} // namespace results

/// The baseline is what the user's flags give.
enum class Isa : std::uint8_t { baseline, avx2, avx512 };
inline constexpr std::size_t isa_count = 3;

/// A numeric feature of the body. Those that are zero are left out.
struct Feature {
  const char *name;
  std::uint64_t value;
};

struct KernelInfo {
  const char *loop_id; ///< Survives rebuilds and edits elsewhere.
  const char *body_hash;
  const char *location;
  const char *func;
  const char *index_type;
  const Feature *features;
  std::size_t feature_count;
  /// Why there is no offload variant, or else no inspector. May be null.
  const char *refusal;
  /// Names its offload variant within the program. Zero if it has none.
  std::uint64_t device_id;
};

using HostVariant = void (*)(const Segment &, void *body);

/// The reasons why the runtime may have to see every launch on the host.
enum Watch : std::uint8_t {
  watch_residents = 1, ///< Some Resident array can move to a device.
  watch_atomics = 2,   ///< An offloaded kernel could lose a host's atomic.
  watch_reducers = 4,  ///< The program has made a floating-point reducer.
  watch_results = 8,   ///< APOLLO_CHECK=results is set.
};
APOLLO_EXPORT extern Atomic<std::uint8_t> watching;

/// How to add up what the pieces of a loop leave in their `subtotals`.
struct TiledTotals {
  std::size_t size; ///< Of one subtotal.
  void (*finish)(Subtotals all, std::uint64_t count, void *body);
};

struct Kernel {
  const KernelInfo *info;
  std::uint8_t watch; ///< Which of those reasons apply to this kernel.
  // What the kernel lacks is null.
  HostVariant seq;
  HostVariant simd[isa_count];
  /// For a thread that traps floating-point exceptions. Null if any will do.
  HostVariant scalar;
  /// Keeps its atomic sums in private copies.
  HostVariant privatised;
  /// Then the runtime shares `simd` out to threads.
  bool is_threaded;
  const TiledTotals *totals;
  void (*offload)(const DeviceLaunch &);
  bool offloads_to_gpu;
  void (*describe)(Footprint &);
  Atomic<runtime::KernelState *> state;
  /// Null if its policy has one way to run it.
  const results::Info *result_info = nullptr;
};

/// Runs a gpu_parallel_exec loop.
APOLLO_EXPORT void launch_on_device(Kernel &kernel, const Segment &segment,
                                    void *body);

/// Whether no iteration of this launch touches what another writes. The
/// compiler has shown that for each array by itself.
APOLLO_EXPORT bool
are_iterations_independent(Kernel &kernel, const Segment &segment, void *body);

/// Whether its iterations seem to depend on each other, or its arrays overlap.
APOLLO_EXPORT bool may_need_order(Kernel &kernel, const Segment &segment,
                                  void *body);

/// Runs a loop that has one host variant, if that is threaded or watched.
APOLLO_EXPORT void launch_on_host(Kernel &kernel, const Segment &segment,
                                  void *body);

/// As begin_unplanned_loop, but only for the data that this launch touches.
APOLLO_EXPORT void *begin_described_loop(Kernel &kernel, const Segment &segment,
                                         void *body);

/// Whether the settings ask for loops as they were written. Weak, because a
/// program built without the plugin does not link the runtime.
[[gnu::weak]] APOLLO_EXPORT bool tuning_is_off();

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
