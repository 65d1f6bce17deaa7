// The runtime's side of apollo/detail/block_shares.hpp.
#pragma once

#include <apollo/detail/block_shares.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace apollo::runtime {

class PieceShares;

struct BlockShare {
  void *reducer;
  const detail::BlockShareHooks *hooks;
  std::max_align_t value;
};

/// Of one launch. Its end gives them to the reducers, in the blocks' order.
class LoopShares {
public:
  explicit LoopShares(std::uint64_t blocks);
  LoopShares(const LoopShares &) = delete;
  LoopShares &operator=(const LoopShares &) = delete;
  ~LoopShares();

private:
  friend PieceShares;

  /// What the launch is nested in, or null.
  PieceShares *outer;
  /// Blocks have numbers of their own within the process.
  std::uint64_t first_number;
  std::mutex mutex;
  std::map<std::uint64_t, std::vector<BlockShare>> by_first_block;
};

/// Of the consecutive blocks that the calling thread runs while it lives.
class PieceShares {
public:
  PieceShares(LoopShares &loop, std::uint64_t first_block);
  PieceShares(const PieceShares &) = delete;
  PieceShares &operator=(const PieceShares &) = delete;
  ~PieceShares();

  void start(std::uint64_t block);
  std::uint64_t block_number() const { return number; }
  PieceShares *outer() const { return loop.outer; }

  /// In the present block. Null if it has none.
  void *find(const void *reducer);
  void *add(void *reducer, const detail::BlockShareHooks &hooks);

private:
  LoopShares &loop;
  PieceShares *interrupted;
  std::uint64_t first_block;
  std::uint64_t number = 0;
  std::vector<BlockShare> shares;
  /// The shares before this are those of earlier blocks.
  std::size_t present = 0;
  std::unordered_map<const void *, std::size_t> latest;
};

} // namespace apollo::runtime
