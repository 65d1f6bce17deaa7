// What the runtime knows and learns about one kernel.
#pragma once

#include "launch/extent_cache.hpp"
#include "sections/description.hpp"
#include "support/settings.hpp"
#include "tuner/placement.hpp"
#include "tuner/size_tuner.hpp"

#include <apollo/detail/kernel.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace apollo::runtime {

/// Timings differ between these, so each is learnt by itself.
enum class Context : std::uint8_t {
  top_level,
  in_parallel, ///< The other cores are busy.
  resident,    ///< A Placement picks the side, and the tuner a host variant.
};

/// What a launch's segment says about it, beside its number of indices.
struct SegmentFeatures {
  explicit SegmentFeatures(const detail::Segment &segment)
      : index_type(segment.kind), stride(segment.stride),
        num_segments(segment.num_segments) {}

  detail::SegmentKind index_type;
  std::int64_t stride; ///< 0 for a list.
  std::size_t num_segments;
};

/// Shared by all files that hold a copy of the same inline kernel. It points
/// into none of them, so it outlives a dlclose.
struct Learning {
  explicit Learning(const detail::Kernel &kernel);

  std::string location;
  std::string func;

  /// Guards the members down to `placements`.
  std::mutex mutex;
  SizeTuner &tuner(const detail::Segment &segment, Context context);
  Placement &placement(const detail::Segment &segment, std::uint64_t trips);

  struct Tuned {
    SegmentFeatures latest;
    SizeTuner tuner;
  };
  struct Placed {
    std::uint64_t smallest;
    std::uint64_t largest;
    Placement placement;
  };
  std::array<bool, detail::variant_count> has{};
  std::map<std::pair<detail::SegmentKind, Context>, Tuned> tuners;
  /// By size class.
  std::map<std::pair<detail::SegmentKind, unsigned>, Placed> placements;

  /// Counted only for APOLLO_REPORT.
  std::array<std::atomic<std::uint64_t>, detail::variant_count> launches{};
  std::atomic<std::uint64_t> checks{0};
  std::atomic<bool> has_warned{false};
};

class KernelState {
public:
  /// Registers the kernel at its first launch.
  static KernelState &of(detail::Kernel &kernel);

  explicit KernelState(Learning &learning) : learning(learning) {}

  Learning &learning;
  Description description;
  ExtentCache extents;
};

/// In the order of their first launches.
std::vector<Learning *> launched_kernels();

bool has_variant(const detail::Kernel &kernel, Variant variant);

} // namespace apollo::runtime
