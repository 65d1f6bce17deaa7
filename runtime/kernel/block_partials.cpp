#include "kernel/block_partials.hpp"

#include "support/watch.hpp"

#include <utility>

namespace apollo::runtime {
namespace {

thread_local PiecePartials *running_piece = nullptr;
detail::Atomic<std::uint64_t> blocks_so_far{1};

} // namespace

LoopPartials::LoopPartials(std::uint64_t blocks)
    : outer(running_piece), first_number(blocks_so_far.add(blocks) - blocks) {}

LoopPartials::~LoopPartials() {
  for (const auto &[first, partials] : by_first_block)
    for (const BlockPartial &partial : partials)
      partial.hooks->close(partial.reducer, &partial.value);
}

PiecePartials::PiecePartials(LoopPartials &loop, std::uint64_t first_block)
    : loop(loop), interrupted(std::exchange(running_piece, this)),
      first_block(first_block) {}

PiecePartials::~PiecePartials() {
  running_piece = interrupted;
  if (partials.empty())
    return;
  const std::lock_guard lock(loop.mutex);
  loop.by_first_block.emplace(first_block, std::move(partials));
}

void PiecePartials::start(std::uint64_t block) {
  number = loop.first_number + block;
  present = partials.size();
}

void *PiecePartials::find(const void *reducer) {
  if (present == partials.size())
    return nullptr;
  if (partials.back().reducer == reducer)
    return &partials.back().value;
  const auto found = latest.find(reducer);
  return found != latest.end() && found->second >= present
             ? &partials[found->second].value
             : nullptr;
}

void *PiecePartials::add(void *reducer,
                         const detail::BlockPartialHooks &hooks) {
  partials.push_back({reducer, &hooks, {}});
  latest[reducer] = partials.size() - 1;
  hooks.open(reducer, &partials.back().value);
  return &partials.back().value;
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

using runtime::running_piece;

std::uint64_t note_new_reducer() {
  runtime::watch(watch_reducers, true);
  return running_piece != nullptr ? running_piece->block_number() : 0;
}

void *block_partial(void *reducer, std::uint64_t home,
                    const BlockPartialHooks &hooks) {
  runtime::PiecePartials *const piece = running_piece;
  if (piece == nullptr || piece->block_number() == home)
    return nullptr;
  void *partial = piece->find(reducer);
  return partial != nullptr ? partial : piece->add(reducer, hooks);
}

void visit_block_partials(void *reducer, void (*visit)(void *, void *),
                          void *state) {
  for (auto *piece = running_piece; piece != nullptr; piece = piece->outer())
    if (void *partial = piece->find(reducer))
      visit(partial, state);
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
