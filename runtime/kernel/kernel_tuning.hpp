// What the runtime learns about one kernel.
#pragma once

#include "data/residency/placement.hpp"
#include "kernel/candidates.hpp"
#include "kernel/workload.hpp"
#include "session/selector.hpp"
#include "support/deferred_signals.hpp"

#include <apollo/detail/routes.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace apollo::runtime {

/// Timings differ between these, so each is learnt by itself.
enum class Context : std::uint8_t {
  top_level,
  restrained,  ///< The same, while no short launch uses threads.
  in_parallel, ///< The other cores are busy.
  resident,    ///< The data can stay on either side.
  // The same, once a Placement has picked the side.
  resident_on_host,
  resident_on_device,
};
inline constexpr std::size_t context_count = 6;

inline constexpr std::array<const char *, detail::segment_kind_count>
    index_type_names{"range", "strided", "list"};

/// The choice of a variant, for one kind of segment in one context.
struct TuningContext {
  TuningContext(Tunable tunable, std::vector<std::uint8_t> variants)
      : selector(std::move(tunable)), variants(std::move(variants)) {}

  Selector selector;
  /// For each alternative, its place in KernelTuning::variants.
  std::vector<std::uint8_t> variants;
  // Of the latest launch, for the report.
  std::atomic<std::int64_t> stride{1};
  std::atomic<std::size_t> num_segments{1};
};

/// Shared by all files that hold a copy of the same inline kernel. It points
/// into none of them, so it outlives a dlclose.
class KernelTuning {
public:
  KernelTuning(const detail::KernelInfo &info,
               const Capabilities &capabilities);

  TuningContext &tuning_context(detail::SegmentKind kind, Context context);
  /// Null if no launch has been in it.
  const TuningContext *find(detail::SegmentKind kind, Context context) const;
  /// Of launches at the top level.
  Workload &workload(detail::SegmentKind kind, std::uint64_t trips) {
    return workloads[static_cast<std::size_t>(kind)][detail::size_class(trips)];
  }

  /// For a Route, from a place in `variants`.
  std::uint8_t destination_of(std::uint8_t place) const;
  Variant variant_at(std::uint8_t destination) const;

  /// Whether it runs one variant whatever the launch.
  bool is_fixed() const;
  /// For a LaunchKind.
  std::uint64_t number() const {
    return reinterpret_cast<std::uintptr_t>(this);
  }

  const std::string loop_id;
  const Subject subject;
  /// For Caliper.
  const std::string label;
  const Capabilities capabilities;
  /// The nearest that it has to what APOLLO_VARIANT asks.
  const std::optional<Variant> forced;
  /// The candidates, and the forced one.
  const std::vector<Variant> variants;

  /// A threshold that was found without this kernel says nothing about it.
  const std::uint32_t earlier_threshold_trials;

  struct Placed {
    std::uint64_t smallest;
    std::uint64_t largest;
    Placement placement;
  };
  /// Guards the placements, and the making of contexts.
  UninterruptedMutex mutex;
  Placement &placement(const detail::Segment &segment, std::uint64_t trips);
  /// By size class.
  std::map<std::pair<detail::SegmentKind, unsigned>, Placed> placements;

  /// Of extents, on a device.
  std::atomic<std::uint64_t> checks{0};
  std::atomic<bool> has_warned{false};

private:
  std::unique_ptr<TuningContext> make_context(detail::SegmentKind kind,
                                              Context context) const;

  std::vector<std::unique_ptr<TuningContext>> owned;
  std::array<std::array<std::atomic<TuningContext *>, context_count>,
             detail::segment_kind_count>
      contexts{};
  std::array<std::array<Workload, detail::size_class_count>,
             detail::segment_kind_count>
      workloads;
};

} // namespace apollo::runtime
