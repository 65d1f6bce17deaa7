// Evaluates a kernel's description for one launch.
#include "data/extents/current_data.hpp"
#include "data/extents/extents.hpp"
#include "data/residency/residency.hpp"
#include "device/host_memory.hpp"
#include "footprint/extent.hpp"
#include "support/containers.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

constexpr Wide address_limit = Wide{1} << 57U;
/// A bound that is far too wide must not get as far as being allocated.
constexpr std::size_t largest_unverified_extent = std::size_t{1} << 26U;

template <class Index> Interval scan_list(const Launch &launch) {
  const auto *list = static_cast<const Index *>(launch.segment.list);
  const auto [lowest, highest] =
      std::minmax_element(list, list + launch.trips());
  return {*lowest, *highest};
}

template <class Signed> Interval scan_list_as_wide_as(const Launch &launch) {
  return launch.segment.index_is_signed
             ? scan_list<Signed>(launch)
             : scan_list<std::make_unsigned_t<Signed>>(launch);
}

/// The lowest and highest index of a launch. It may have to read the list.
Interval bounds_of(const Launch &launch) {
  const detail::Segment &segment = launch.segment;
  if (segment.kind == detail::SegmentKind::range)
    return {segment.begin, Wide{segment.end} - 1};
  if (segment.list == nullptr || segment.lowest <= segment.highest)
    return {segment.lowest, segment.highest};

  residency().refresh_host(launch.list_bytes());
  switch (segment.index_size) {
  case sizeof(std::int8_t):
    return scan_list_as_wide_as<std::int8_t>(launch);
  case sizeof(std::int16_t):
    return scan_list_as_wide_as<std::int16_t>(launch);
  case sizeof(std::int32_t):
    return scan_list_as_wide_as<std::int32_t>(launch);
  default:
    return scan_list_as_wide_as<std::int64_t>(launch);
  }
}

bool has_stores(const Description &description) {
  return any_of(description.accesses,
                [](const Access &one) { return one.use != Use::read; }) ||
         any_of(description.unbounded,
                [](const auto &one) { return one.first != Use::read; });
}

class LaunchEvaluation {
public:
  LaunchEvaluation(const Description &description, const Launch &launch)
      : description(description), launch(launch), segment(launch.segment) {}

  LaunchData run() && {
    read_inputs();
    data.origins.reserve(data.inputs.size() + 1);
    data.accesses.reserve(description.accesses.size() + 1);
    data.origins.assign(data.inputs.begin(), data.inputs.end());
    data.origins.push_back(reinterpret_cast<std::uintptr_t>(segment.list));
    data.related = description.related;
    data.alignment = description.alignment;
    if (segment.list != nullptr && !description.is_unified) {
      data.accesses.push_back(
          {data.list_array(), Use::read, launch.list_bytes(), true});
      data.note_mappings(launch.list_bytes());
      data.assumed.add(launch.list_bytes());
    }
    find_accesses();
    data.check_assumptions(data.accesses);
    return std::move(data);
  }

private:
  void read_inputs() {
    data.inputs.reserve(description.inputs.size());
    data.inputs.push_back(reinterpret_cast<std::uintptr_t>(launch.body));
    for (std::size_t i = 1; i < description.inputs.size(); ++i)
      data.inputs.push_back(read_input(description.inputs[i]));

    const ByteRange closure = ByteRange::at(
        launch.body, static_cast<std::size_t>(description.whole_closure_size));
    data.whole_closure.resize(closure.size());
    if (!closure.empty())
      read(data.whole_closure.data(), closure, Content::numbers,
           detail::Address::valid);
  }

  std::uint64_t read_input(const Input &input) {
    if (input.global != nullptr)
      return reinterpret_cast<std::uintptr_t>(input.global);
    const std::uintptr_t parent = data.inputs[input.parent];
    if (parent == 0 || input.is_indirect)
      return 0;
    const ByteRange bytes = ByteRange::at(
        to_pointer(parent + static_cast<std::uintptr_t>(input.offset)),
        static_cast<std::size_t>(input.size));
    std::uint64_t value = 0;
    read(&value, bytes, input.is_pointer ? Content::pointer : Content::numbers,
         address_of(input, bytes));
    if (input.is_pointer)
      mappings().look_for_cuda_memory(value);
    if (input.is_attached || (input.is_pointer && input.parent == 0 &&
                              description.whole_closure_size != 0))
      data.slots.push_back({bytes.begin, data.inputs.size()});
    return value;
  }

  /// An object that no iteration uses need not exist. Reading it without a
  /// fault takes a system call, unless its page holds one that does exist.
  detail::Address address_of(const Input &input, ByteRange bytes) {
    const Input &parent = description.inputs[input.parent];
    // A lone iteration may set a pointer before it follows it.
    const bool exists =
        ByteRange::at(parent.global, parent.global_size).contains(bytes) ||
        (input.address == detail::Address::valid &&
         (input.parent == 0 || launch.trips() > 1));
    if (exists)
      readable.add_around(bytes);
    return exists || readable.contain(bytes) ? detail::Address::valid
                                             : detail::Address::unchecked;
  }

  void read(void *into, ByteRange bytes, Content content,
            detail::Address address) {
    std::vector<Mapping> mapped = data.note_mappings(bytes);
    if (description.is_written_for_host)
      mapped.clear();
    if (!read_current(into, bytes, content, address, std::move(mapped)))
      data.obstacle = "a value that it may load cannot be read";
    data.assumed.add(bytes);
  }

  void find_accesses() {
    if (description.accesses.empty())
      return;
    constexpr Wide limit = Wide{1} << detail::described_index_bits;
    const Interval indices = bounds_of(launch);
    // In a segment, an unsigned index from 2^63 up is negative.
    const Wide lowest = description.has_unsigned_index ? 0 : 1 - limit;
    const bool is_described =
        lowest <= indices.low && !indices.is_empty() && indices.high < limit;
    if (!is_described) {
      for (const Access &access : description.accesses)
        note_no_extent(access.array);
      return;
    }
    const auto extents = find_all_extents(description, data.inputs, indices);
    for (std::size_t i = 0; i < description.accesses.size(); ++i)
      if (const auto &extent = extents->by_access[i])
        add_access(description.accesses[i], *extent);
  }

  bool is_range() const { return segment.kind == detail::SegmentKind::range; }

  void add_access(const Access &access, Extent extent) {
    // Other segments skip some of the indices that the extent was found for.
    extent.is_exact &= is_range();
    extent.is_filled &= is_range();

    const Wide origin = static_cast<std::int64_t>(data.inputs[access.array]);
    if (origin == 0 && !extent.is_exact)
      return; // An optional array: the data will keep the kernel away from it.
    if (extent.first <= -origin || extent.end >= address_limit - origin)
      return note_no_extent(access.array);

    const ByteRange bytes{static_cast<std::uintptr_t>(origin + extent.first),
                          static_cast<std::uintptr_t>(origin + extent.end)};
    // A view's origin may lie outside its allocation.
    if (data.accesses.empty() || data.accesses.back().array != access.array)
      mappings().look_for_cuda_memory(bytes.begin + (bytes.size() / 2));
    if (!extent.is_exact && bytes.size() > largest_unverified_extent &&
        mappings().find(bytes).empty() && !mostly_exists(bytes))
      return note_no_extent(access.array);
    // Atomic updates are merged with the host's, which needs the old values.
    const bool is_atomic =
        description.inputs[access.array].atomics != AtomicUse::none;
    const Use store = extent.is_filled && !is_atomic ? Use::fill : Use::write;
    data.accesses.push_back({access.array,
                             access.use == Use::read ? Use::read : store, bytes,
                             extent.is_exact});
    data.note_mappings(bytes);
  }

  void note_no_extent(std::size_t array) {
    data.obstacle = no_extent;
    data.note_mappings(ByteRange::at(to_pointer(data.inputs[array]), 1));
  }

  const Description &description;
  const Launch &launch;
  const detail::Segment &segment;
  ReadablePages readable;
  LaunchData data;
};

} // namespace

LaunchData evaluate_launch(const Description &description,
                           const Launch &launch) {
  return LaunchEvaluation(description, launch).run();
}

bool writes_are_disjoint(const Description &description,
                         const Launch &launch) try {
  // A list may repeat an index, and a subscript from data may reach anywhere.
  if (launch.segment.kind == detail::SegmentKind::list ||
      description.has_irregular_accesses())
    return !has_stores(description);
  const LaunchData data = evaluate_launch(description, launch);
  const auto meets_other_array = [&](const AccessRange &write) {
    return write.use != Use::read &&
           any_of(data.accesses, [&](const AccessRange &other) {
             return other.array != write.array &&
                    other.bytes.overlaps(write.bytes);
           });
  };
  return data.obstacle == nullptr && !any_of(data.accesses, meets_other_array);
} catch (const OffloadFailure &) {
  return false;
}

} // namespace apollo::runtime
