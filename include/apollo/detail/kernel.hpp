// What generated code tells the runtime about a kernel.
#pragma once

#include <apollo/detail/interface.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace apollo::runtime {
class KernelState;
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

class Footprint;
struct DeviceLaunch;

enum class Variant : std::uint8_t { seq, simd, omp, offload };
inline constexpr std::size_t variant_count = 4;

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
  const char *refusal; ///< Why there is no offload variant, or null.
};

/// The bounds are the loop's own, widened to 64 bits.
using HostVariant = void (*)(std::int64_t begin, std::int64_t end, void *body);

struct Kernel {
  const KernelInfo *info;
  // A variant that the kernel lacks is null.
  HostVariant seq;
  HostVariant simd;
  HostVariant omp;
  void (*offload)(const DeviceLaunch &);
  void (*describe)(Footprint &);
  std::atomic<runtime::KernelState *> state;
};

/// Runs a gpu_parallel_exec loop.
APOLLO_EXPORT void launch_on_device(Kernel &kernel, std::int64_t begin,
                                    std::int64_t end, void *body);

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
