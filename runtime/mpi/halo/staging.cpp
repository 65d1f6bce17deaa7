#include "mpi/halo/staging.hpp"

#include "data/residency/block_copy.hpp"

#include <utility>

namespace apollo::mpi::detail {

HaloStaging::HaloStaging(const HaloPattern &pattern) {
  std::size_t size = 0;
  const auto append = [&](std::vector<StridedBlock> &list, StridedBlock block) {
    list.push_back(block);
    return std::exchange(size, size + block.size());
  };

  std::vector<BlockPair> packed;
  for (std::size_t i = 0; i < pattern.shifts.size(); ++i) {
    const StridedBlock dense{0, pattern.blocks[i].out.size(), 1, 0, 1, 0};
    packed.push_back({dense, dense});
    if (pattern.shifts[i].sends())
      packed[i].out.offset = append(sent, pattern.blocks[i].out);
  }
  first_received = size;
  for (const BlockPair &wrap : pattern.wraps) {
    append(sent, wrap.out);
    received.push_back(wrap.in);
  }
  for (std::size_t i = 0; i < pattern.shifts.size(); ++i)
    if (pattern.shifts[i].receives())
      packed[i].in.offset = append(received, pattern.blocks[i].in);
  memory.resize(size);
  layout = make_layout(packed);
}

HaloField HaloStaging::load(const BlockedArray &array) {
  gather_blocks(array, sent, memory.data());
  return {memory.data(), &layout};
}

void HaloStaging::store(const BlockedArray &array) {
  scatter_blocks(array, received, memory.data() + first_received);
}

void HaloStaging::store_from_host(const BlockedArray &array) {
  std::byte *next = memory.data() + first_received;
  for (const StridedBlock &block : received) {
    runtime::pack_block(next, array.data, block);
    next += block.size();
  }
  store(array);
}

} // namespace apollo::mpi::detail
