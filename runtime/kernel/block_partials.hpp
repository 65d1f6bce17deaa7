// The runtime's side of apollo/detail/block_partials.hpp.
#pragma once

#include <apollo/detail/block_partials.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace apollo::runtime {

class PiecePartials;

struct BlockPartial {
  void *reducer;
  const detail::BlockPartialHooks *hooks;
  std::max_align_t value;
};

/// Of one launch. Its end gives them to the reducers, in the blocks' order.
class LoopPartials {
public:
  explicit LoopPartials(std::uint64_t blocks);
  ~LoopPartials();

private:
  friend PiecePartials;

  /// What the launch is nested in, or null.
  PiecePartials *outer;
  /// Blocks have numbers of their own within the process.
  std::uint64_t first_number;
  std::mutex mutex;
  std::map<std::uint64_t, std::vector<BlockPartial>> by_first_block;
};

/// Of the consecutive blocks that the calling thread runs while it lives.
class PiecePartials {
public:
  PiecePartials(LoopPartials &loop, std::uint64_t first_block);
  PiecePartials(const PiecePartials &) = delete;
  PiecePartials &operator=(const PiecePartials &) = delete;
  ~PiecePartials();

  void start(std::uint64_t block);
  std::uint64_t block_number() const { return number; }
  PiecePartials *outer() const { return loop.outer; }

  /// In the present block. Null if it has none.
  void *find(const void *reducer);
  void *add(void *reducer, const detail::BlockPartialHooks &hooks);

private:
  LoopPartials &loop;
  PiecePartials *interrupted;
  std::uint64_t first_block;
  std::uint64_t number = 0;
  std::vector<BlockPartial> partials;
  /// The partial results before this are those of earlier blocks.
  std::size_t present = 0;
  std::unordered_map<const void *, std::size_t> latest;
};

} // namespace apollo::runtime
