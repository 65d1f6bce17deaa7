#include "kernel/block_shares.hpp"

#include "support/watch.hpp"

#include <utility>

namespace apollo::runtime {
namespace {

thread_local PieceShares *running_piece = nullptr;
detail::Atomic<std::uint64_t> blocks_so_far{1};

} // namespace

LoopShares::LoopShares(std::uint64_t blocks)
    : outer(running_piece), first_number(blocks_so_far.add(blocks) - blocks) {}

LoopShares::~LoopShares() {
  for (const auto &[first, shares] : by_first_block)
    for (const BlockShare &share : shares)
      share.hooks->close(share.reducer, &share.value);
}

PieceShares::PieceShares(LoopShares &loop, std::uint64_t first_block)
    : loop(loop), interrupted(std::exchange(running_piece, this)),
      first_block(first_block) {}

PieceShares::~PieceShares() {
  running_piece = interrupted;
  if (shares.empty())
    return;
  const std::lock_guard lock(loop.mutex);
  loop.by_first_block.emplace(first_block, std::move(shares));
}

void PieceShares::start(std::uint64_t block) {
  number = loop.first_number + block;
  present = shares.size();
}

void *PieceShares::find(const void *reducer) {
  if (present == shares.size())
    return nullptr;
  if (shares.back().reducer == reducer)
    return &shares.back().value;
  const auto found = latest.find(reducer);
  return found != latest.end() && found->second >= present
             ? &shares[found->second].value
             : nullptr;
}

void *PieceShares::add(void *reducer, const detail::BlockShareHooks &hooks) {
  shares.push_back({reducer, &hooks, {}});
  latest[reducer] = shares.size() - 1;
  hooks.open(reducer, &shares.back().value);
  return &shares.back().value;
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

using runtime::running_piece;

std::uint64_t note_new_reducer() {
  runtime::watch(watch_reducers, true);
  return running_piece != nullptr ? running_piece->block_number() : 0;
}

void *block_share(void *reducer, std::uint64_t home,
                  const BlockShareHooks &hooks) {
  runtime::PieceShares *const piece = running_piece;
  if (piece == nullptr || piece->block_number() == home)
    return nullptr;
  void *share = piece->find(reducer);
  return share != nullptr ? share : piece->add(reducer, hooks);
}

void visit_block_shares(void *reducer, void (*visit)(void *, void *),
                        void *state) {
  for (auto *piece = running_piece; piece != nullptr; piece = piece->outer())
    if (void *share = piece->find(reducer))
      visit(share, state);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
