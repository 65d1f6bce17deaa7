#include "device/staging.hpp"

#include <algorithm>
#include <numeric>

namespace apollo::runtime {
namespace {

/// Pointers that are compared move together, with all that lies between them.
constexpr std::size_t widest_staged_gap = std::size_t{1} << 28U;

/// For each array, the one that stands for all that it is related to.
std::vector<std::size_t> find_groups(const Layout &layout) {
  std::vector<std::size_t> group(layout.origins.size());
  std::iota(group.begin(), group.end(), 0);
  const auto root_of = [&](std::size_t array) {
    while (group[array] != array)
      array = group[array] = group[group[array]];
    return array;
  };
  for (const auto &[one, other] : layout.related)
    if (layout.origins[one] != 0 && layout.origins[other] != 0)
      group[root_of(one)] = root_of(other);
  for (std::size_t array = 0; array < group.size(); ++array)
    group[array] = root_of(array);
  return group;
}

/// One range for each set of arrays that overlap. Arrays that only touch stay
/// apart, so that each can lie in a mapping of its own.
std::vector<ByteRange> merge_overlapping(std::vector<ByteRange> arrays) {
  std::sort(arrays.begin(), arrays.end(),
            [](ByteRange a, ByteRange b) { return a.begin < b.begin; });
  std::vector<ByteRange> merged;
  merged.reserve(arrays.size());
  for (const ByteRange array : arrays) {
    if (!merged.empty() && merged.back().overlaps(array))
      merged.back() = hull(merged.back(), array);
    else if (!array.empty())
      merged.push_back(array);
  }
  return merged;
}

/// Gives each of the sorted `ranges` the items that overlap it.
template <class Item>
std::vector<std::vector<Item>>
distribute(const std::vector<Item> &items,
           const std::vector<ByteRange> &ranges) {
  std::vector<std::vector<Item>> shares(ranges.size());
  for (const Item &item : items) {
    auto at = std::partition_point(
        ranges.begin(), ranges.end(),
        [&](ByteRange range) { return range.end <= item.bytes.begin; });
    for (; at != ranges.end() && at->overlaps(item.bytes); ++at)
      shares[at - ranges.begin()].push_back(item);
  }
  return shares;
}

} // namespace

Staging::Staging(const Device &device, const Layout &layout,
                 const std::vector<Touch> &whole,
                 const std::vector<Lodging> &lodgings)
    : origins(layout.origins) {
  std::vector<ByteRange> arrays(origins.size());
  for (const auto *touches : {&layout.touches, &whole})
    for (const Touch &touch : *touches)
      arrays[touch.array] = hull(arrays[touch.array], touch.bytes);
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
  allocate(device, merge_overlapping(groups), layout.touches, lodgings);

  const std::uintptr_t anchor = device.anchor();
  by_array.reserve(origins.size());
  for (std::size_t array = 0; array < origins.size(); ++array) {
    const Block *block = block_around(groups[group[array]]);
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

void Staging::allocate(const Device &device,
                       const std::vector<ByteRange> &ranges,
                       const std::vector<Touch> &touches,
                       const std::vector<Lodging> &lodgings) {
  auto lodgings_of = distribute(lodgings, ranges);
  blocks.reserve(ranges.size());
  for (std::size_t i = 0; i < ranges.size(); ++i)
    blocks.emplace_back(device, ranges[i], std::move(lodgings_of[i]));

  if (std::none_of(blocks.begin(), blocks.end(),
                   [](const Block &block) { return block.needs_room(); }))
    return;

  std::vector<std::size_t> offsets;
  std::size_t size = 0;
  for (const Block &block : blocks) {
    if (block.needs_room())
      size += (block.bytes().begin - size) % DeviceBuffer::alignment;
    offsets.push_back(size);
    size += block.needs_room() ? block.bytes().size() : 0;
  }
  const DeviceBuffer &room = arena.emplace(device, ByteRange{0, size});
  const auto touches_of = distribute(touches, ranges);
  for (std::size_t i = 0; i < blocks.size(); ++i)
    if (blocks[i].needs_room())
      blocks[i].fill(room.address_of(offsets[i]), touches_of[i]);
}

const Block *Staging::block_around(ByteRange bytes) const {
  const auto found =
      std::partition_point(blocks.begin(), blocks.end(), [&](const Block &one) {
        return one.bytes().end <= bytes.begin;
      });
  return !bytes.empty() && found != blocks.end() &&
                 found->bytes().contains(bytes)
             ? &*found
             : nullptr;
}

void Staging::copy_back() const {
  for (const Block &block : blocks)
    block.copy_back();
}

} // namespace apollo::runtime
