#include "data/staging/staging.hpp"

#include "data/staging/transfer_buffer.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

/// Pointers that are compared move together, with all that lies between them.
constexpr std::size_t widest_staged_gap = std::size_t{1} << 28U;

/// Gives each of the sorted `ranges` the items that overlap it.
template <class Item>
std::vector<std::vector<Item>>
distribute(const std::vector<Item> &items,
           const std::vector<ByteRange> &ranges) {
  std::vector<std::vector<Item>> shares(ranges.size());
  for (const Item &item : items) {
    for (auto at = first_ending_after(ranges, item.bytes.begin);
         at != ranges.end() && at->overlaps(item.bytes); ++at)
      shares[at - ranges.begin()].push_back(item);
  }
  return shares;
}

/// Small blocks that go the same way lie side by side, to share a copy.
enum class Flow : std::uint8_t { large, up, both, down };

Flow flow_of(const StagedBlock &block) {
  if (block.bytes.size() > small_section)
    return Flow::large;
  if (block.staged().written.empty())
    return Flow::up;
  return block.staged().needed.empty() ? Flow::down : Flow::both;
}

} // namespace

Staging::Staging(const Device &device, const LaunchData &layout,
                 const std::vector<AccessRange> &whole,
                 const std::vector<DeviceAllocation> &allocations)
    : origins(layout.origins) {
  std::vector<ByteRange> arrays(origins.size());
  for (const auto *accesses : {&layout.accesses, &whole})
    for (const AccessRange &access : *accesses)
      arrays[access.array] = hull(arrays[access.array], access.bytes);
  const std::vector<std::size_t> group = find_groups(layout);
  std::vector<ByteRange> groups(origins.size());
  for (std::size_t array = 0; array < origins.size(); ++array) {
    ByteRange &joined = groups[group[array]];
    const std::size_t needed = joined.size() + arrays[array].size();
    joined = hull(joined, arrays[array]);
    if (joined.size() > needed + widest_staged_gap)
      throw OffloadFailure(
          "it compares pointers into arrays that lie far apart");
  }
  const std::vector<ByteRange> ranges = merge_overlapping(groups);
  auto allocations_of = distribute(allocations, ranges);
  const auto accesses_of = distribute(layout.accesses, ranges);
  all_blocks.reserve(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i)
    all_blocks.emplace_back(ranges[i], std::move(allocations_of[i]),
                            accesses_of[i]);
  allocate(device, std::max(layout.alignment, DeviceBuffer::least_alignment));

  const std::uintptr_t anchor = device.anchor();
  by_array.reserve(origins.size());
  for (std::size_t array = 0; array < origins.size(); ++array) {
    const StagedBlock *block = block_around(groups[group[array]]);
    const std::uintptr_t there = block != nullptr
                                     ? block->device_address(origins[array])
                                     : origins[array];
    const auto named = block != nullptr && !arrays[array].empty()
                           ? block->clause_address(origins[array])
                           : std::nullopt;
    // A section in the anchor makes a map clause leave the pointer as it is.
    by_array.push_back(
        {to_pointer(named.value_or(there)),
         static_cast<std::int64_t>(named ? arrays[array].begin - origins[array]
                                         : anchor - there),
         static_cast<std::int64_t>(named ? arrays[array].size() : 1), there});
  }
}

void Staging::allocate(const Device &device, std::size_t alignment) {
  std::vector<std::pair<StagedBlock *, std::size_t>> offsets;
  std::size_t size = 0;
  for (const Flow flow : {Flow::large, Flow::up, Flow::both, Flow::down})
    for (StagedBlock &block : all_blocks) {
      if (!block.needs_buffer() || flow_of(block) != flow)
        continue;
      size += (block.bytes.begin - size) % alignment;
      offsets.emplace_back(&block, size);
      size += block.bytes.size();
    }
  if (offsets.empty())
    return;
  const DeviceBuffer &buffer =
      arena.emplace(device, ByteRange{0, size}, alignment);
  for (const auto &[block, offset] : offsets)
    block->place_at(buffer.address_of(offset));
}

} // namespace apollo::runtime
