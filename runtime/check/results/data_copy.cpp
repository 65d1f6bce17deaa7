#include "check/results/data_copy.hpp"

#include "data/residency/residency.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>

namespace apollo::runtime {
namespace {

/// A copy keeps the alignment of its original, so that vector loops peel alike.
std::size_t alignment_of_copy(std::size_t size) {
  constexpr std::size_t page = 4096;
  std::size_t alignment = 64;
  while (alignment < size && alignment < page)
    alignment *= 2;
  return alignment;
}

const CopyBlock &block_around(const std::vector<CopyBlock> &blocks, Slot slot) {
  if (const CopyBlock *block = find_containing(
          blocks, {slot.address, slot.address + sizeof(void *)}))
    return *block;
  throw CannotCheck(no_extent);
}

/// In the order of their addresses.
std::vector<CopyBlock> find_blocks(const TouchedData &touched) {
  // A pointer that two inputs load has only one new value.
  Layout layout{touched.data.origins, {}, {}, touched.data.related};
  std::map<std::uintptr_t, std::size_t> by_slot;
  for (const auto [address, array] : touched.slots)
    layout.related.emplace_back(
        array, by_slot.try_emplace(address, array).first->second);
  const std::vector<std::size_t> group = find_groups(layout);
  std::vector<ByteRange> groups(group.size());
  for (std::size_t i = 0; i < group.size(); ++i)
    for (const ByteRange bytes : touched.arrays[i].needed)
      groups[group[i]] = hull(groups[group[i]], bytes);

  std::vector<CopyBlock> blocks;
  for (const ByteRange bytes : merge_overlapping(groups))
    blocks.push_back({bytes, {}});
  const auto block_of = [&](std::size_t array) {
    return find_containing(blocks, groups[group[array]]);
  };
  const std::vector<Input> &inputs = touched.description.inputs;
  for (std::size_t i = 0; i < group.size(); ++i)
    if (CopyBlock *block = block_of(i)) {
      block->arrays.push_back(i);
      block->is_in_place |= i < inputs.size() && inputs[i].global != nullptr;
    }
  for (bool has_changed = true; std::exchange(has_changed, false);)
    for (const Slot &slot : touched.slots)
      if (CopyBlock *target = block_of(slot.array);
          target != nullptr && !target->is_in_place &&
          block_around(blocks, slot).is_in_place)
        has_changed = target->is_in_place = true;
  return blocks;
}

} // namespace

Snapshot snapshot_of(const CopiedSections &sections) {
  Snapshot snapshot;
  for (const CopiedSection &section : sections) {
    if (section.is_in_place())
      residency().refresh_host(section.bytes);
    snapshot.insert(snapshot.end(), section.copy,
                    section.copy + section.bytes.size());
  }
  return snapshot;
}

void restore(const CopiedSections &sections, const Snapshot &snapshot) {
  const char *next = snapshot.data();
  for (const CopiedSection &section : sections) {
    std::memcpy(section.copy, next, section.bytes.size());
    next += section.bytes.size();
    if (section.is_in_place() && residency().has_arrays())
      residency().host_changed(section.bytes);
  }
}

DataCopy::DataCopy(const TouchedData &original)
    : segment(original.launch.segment),
      original_body(original.arrays.front().origin),
      shifts(original.arrays.size()) {
  const std::vector<CopyBlock> blocks = find_blocks(original);
  place(blocks);
  find_written(original);
  fill(original, blocks);
  if (segment.list != nullptr)
    segment.list = address_of(original.data.list_array(),
                              reinterpret_cast<std::uintptr_t>(segment.list));
}

void DataCopy::place(const std::vector<CopyBlock> &blocks) {
  std::vector<std::size_t> offsets;
  std::size_t size = 0;
  for (const CopyBlock &block : blocks) {
    size += (block.bytes.begin - size) % alignment_of_copy(block.bytes.size());
    offsets.push_back(size);
    // The gap keeps a device from joining neighbours.
    size += 1 + (block.is_in_place ? 0 : block.bytes.size());
  }
  // The pages between a block's sections are never touched, and cost nothing.
  void *start = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    throw std::bad_alloc();
  memory.reset(start, [size](void *mapped) { munmap(mapped, size); });
  for (std::size_t i = 0; i < blocks.size(); ++i)
    for (const std::size_t array : blocks[i].arrays)
      if (!blocks[i].is_in_place)
        shifts[array] = reinterpret_cast<std::uintptr_t>(start) + offsets[i] -
                        blocks[i].bytes.begin;
}

void DataCopy::find_written(const TouchedData &original) {
  std::vector<ByteRange> stores;
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    for (const ByteRange bytes : is_in_place(i) ? original.surely_written(i)
                                                : original.arrays[i].written) {
      written.push_back({i, bytes, address_of(i, bytes.begin)});
      stores.push_back(ByteRange::at(written.back().copy, bytes.size()));
      writes_in_place |= is_in_place(i);
    }
  }
  writable = ByteRanges(std::move(stores));
  // Others may be updating the same bytes, or be moving them to a device.
  if (writes_in_place && (original.description.has_atomics ||
                          original.description.launches_kernels))
    throw CannotCheck("it stores through a global, and has atomics or inner "
                      "kernels; capture a pointer instead");
}

void DataCopy::fill(const TouchedData &original,
                    const std::vector<CopyBlock> &blocks) {
  std::vector<ByteRange> all;
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    for (const ByteRange bytes : original.arrays[i].needed) {
      all.push_back(ByteRange::at(address_of(i, bytes.begin), bytes.size()));
      if (!is_in_place(i))
        original.read(address_of(i, bytes.begin), bytes);
      else if (mappings().find(bytes).empty())
        residency().refresh_host(bytes);
      else
        throw CannotCheck("it reaches data that the application mapped through "
                          "a global; capture a pointer instead");
    }
  }
  readable = ByteRanges(std::move(all));

  for (const Slot &slot : original.slots) {
    const std::size_t holder = block_around(blocks, slot).arrays.front();
    const std::uintptr_t origin = original.arrays[slot.array].origin;
    const std::uintptr_t moved = origin != 0 ? origin + shifts[slot.array] : 0;
    if (!is_in_place(holder))
      std::memcpy(address_of(holder, slot.address), &moved, sizeof(moved));
  }
}

bool DataCopy::holds(const AccessRange &access) const {
  const ByteRanges &allowed = access.use == Use::read ? readable : writable;
  return find_containing(allowed, access.bytes) != nullptr;
}

} // namespace apollo::runtime
