#include "check/results/copy_blocks.hpp"

#include "check/results/cannot_check.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace apollo::runtime {
namespace {

/// Some are empty. A pointer that two inputs load has only one new value.
std::vector<CopyBlock> join_related(const TouchedData &touched) {
  const std::vector<TouchedArray> &arrays = touched.arrays;
  std::vector<std::size_t> leader(arrays.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto root_of = [&](std::size_t array) {
    while (leader[array] != array)
      array = leader[array] = leader[leader[array]];
    return array;
  };
  const auto join = [&](std::size_t one, std::size_t other) {
    if (arrays[one].origin != 0 && arrays[other].origin != 0)
      leader[root_of(one)] = root_of(other);
  };
  for (const auto &[one, other] : touched.data.related)
    join(one, other);
  std::map<std::uintptr_t, std::size_t> by_slot;
  for (const auto [address, array] : touched.slots)
    join(array, by_slot.try_emplace(address, array).first->second);

  std::vector<CopyBlock> groups(arrays.size());
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    CopyBlock &group = groups[root_of(i)];
    group.arrays.push_back(i);
    for (const ByteRange bytes : arrays[i].needed)
      group.bytes = hull(group.bytes, bytes);
    group.is_in_place |= i < touched.description.inputs.size() &&
                         touched.description.inputs[i].global != nullptr;
  }
  return groups;
}

std::vector<CopyBlock> join_overlapping(std::vector<CopyBlock> groups) {
  std::sort(groups.begin(), groups.end(), [](const auto &a, const auto &b) {
    return a.bytes.begin < b.bytes.begin;
  });
  std::vector<CopyBlock> blocks;
  for (CopyBlock &group : groups) {
    if (!blocks.empty() && blocks.back().bytes.overlaps(group.bytes)) {
      CopyBlock &last = blocks.back();
      last.bytes = hull(last.bytes, group.bytes);
      last.arrays.insert(last.arrays.end(), group.arrays.begin(),
                         group.arrays.end());
      last.is_in_place |= group.is_in_place;
    } else if (!group.bytes.empty()) {
      blocks.push_back(std::move(group));
    }
  }
  return blocks;
}

} // namespace

CopyBlocks::CopyBlocks(const TouchedData &touched)
    : all(join_overlapping(join_related(touched))) {
  std::vector<CopyBlock *> of_array(touched.arrays.size());
  for (CopyBlock &block : all)
    for (const std::size_t array : block.arrays)
      of_array[array] = &block;
  for (bool has_changed = true; std::exchange(has_changed, false);)
    for (const Slot &slot : touched.slots)
      if (CopyBlock *target = of_array[slot.array];
          target != nullptr && !target->is_in_place && around(slot).is_in_place)
        has_changed = target->is_in_place = true;
}

const CopyBlock &CopyBlocks::around(const Slot &slot) const {
  const auto found =
      std::partition_point(all.begin(), all.end(), [&](const CopyBlock &block) {
        return block.bytes.end <= slot.address;
      });
  if (found == all.end() ||
      !found->bytes.contains({slot.address, slot.address + sizeof(void *)}))
    throw CannotCheck(no_extent);
  return *found;
}

} // namespace apollo::runtime
