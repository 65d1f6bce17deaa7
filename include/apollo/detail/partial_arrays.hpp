// A loop that reduces an array runs in blocks, each with a partial array of its
// own, and the partial arrays are combined in order. The blocks depend only on
// the loop's and the array's sizes, so every variant gives the same bits.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::detail {

struct LoopBlocks {
  static constexpr std::uint64_t trips_for_each_number = 8;

  /// Few enough that their partial arrays cost little beside the loop.
  static LoopBlocks of(std::uint64_t trips, std::uint64_t numbers) {
    constexpr std::uint64_t most = 256;
    LoopBlocks blocks{0, 0};
    while (
        trips >> blocks.shift >= most ||
        ((std::uint64_t{1} << blocks.shift) / trips_for_each_number < numbers &&
         trips >> blocks.shift != 0))
      ++blocks.shift;
    blocks.count = ((trips - 1) >> blocks.shift) + 1;
    return blocks;
  }

  unsigned shift; ///< Each has two to this power of iterations.
  std::uint64_t count;
};

/// What a kernel's body holds of the partial arrays.
template <class Number> struct PartialsByBlock {
  Number *of(std::int64_t position) const {
    return all + ((position >> shift) * stride);
  }

  Number *all;
  std::int64_t stride;
  unsigned shift;
};

template <class Op> class PartialArrays {
public:
  using Number = typename Op::Value;

  PartialArrays(std::uint64_t numbers, LoopBlocks blocks)
      : numbers(numbers), blocks(blocks),
        stride(((numbers / in_line) + 1) * in_line),
        room(new Number[(stride * blocks.count) + in_line]),
        all(room + ((0 - reinterpret_cast<std::uintptr_t>(room)) % line /
                    sizeof(Number))) {
    for (std::uint64_t k = 0; k < stride * blocks.count; ++k)
      all[k] = Op::identity();
  }
  PartialArrays(const PartialArrays &) = delete;
  PartialArrays &operator=(const PartialArrays &) = delete;
  ~PartialArrays() { delete[] room; }

  PartialsByBlock<Number> by_block() const {
    return {all, static_cast<std::int64_t>(stride), blocks.shift};
  }

  /// Calls `take(k, total)` for each number, once.
  template <class Take> void deliver(Take take) const {
    for (std::uint64_t block = 1; block < blocks.count; ++block)
      for (std::uint64_t k = 0; k < numbers; ++k)
        Op::combine(all[k], all[(block * stride) + k]);
    for (std::uint64_t k = 0; k < numbers; ++k)
      take(k, all[k]);
  }

private:
  /// No two threads share a cache line, and any vector instruction is aligned.
  static constexpr std::size_t line = 64;
  static constexpr std::size_t in_line = line / sizeof(Number);

  std::uint64_t numbers;
  LoopBlocks blocks;
  std::uint64_t stride;
  Number *room;
  Number *all;
};

/// A space of the first position of each block.
struct BlockStarts {
  std::int64_t operator[](std::int64_t block) const { return block * size; }

  std::int64_t begin;
  std::int64_t end;
  std::int64_t size;
};

/// The first position of a block runs all of it. So the tuner still sees the
/// loop's own size. `Body` is told the block too, so that it finds its partial
/// arrays once. The compiler knows this name.
template <class Body> struct InBlocks {
  [[gnu::always_inline]] void operator()(std::int64_t position) {
    if ((position & (size - 1)) != 0)
      return;
    const std::int64_t count =
        trips - position < size ? trips - position : size;
    for (std::int64_t k = 0; k < count; ++k)
      body.in_block(position, position + k);
  }

  Body body;
  std::int64_t trips;
  std::int64_t size;
};

} // namespace apollo::detail
