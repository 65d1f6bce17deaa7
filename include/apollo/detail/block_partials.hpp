// Keeps in a fixed order what is added to a floating-point reducer that the
// analysis could not find. The runtime runs such a loop in blocks that its
// range alone fixes, and gives each block a partial result of each reducer.
//
// The entry points are weak, because a program built without the plugin does
// not link the runtime.
#pragma once

#include <apollo/detail/interface.hpp>

#include <cstdint>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// A partial result has room for any floating-point number.
struct BlockPartialHooks {
  void (*open)(void *reducer, void *partial);
  /// Called after the loop, in the order of the blocks.
  void (*close)(void *reducer, const void *partial);
};

/// Returns the number of the block that this thread is in, or zero.
[[gnu::weak]] APOLLO_EXPORT std::uint64_t note_new_reducer();

/// Null outside a block, and in `home`, the one that made the reducer.
[[gnu::weak]] APOLLO_EXPORT void *block_partial(void *reducer,
                                                std::uint64_t home,
                                                const BlockPartialHooks &hooks);

/// Those that it has in this thread's block, and in the blocks around that.
[[gnu::weak]] APOLLO_EXPORT void
visit_block_partials(void *reducer, void (*visit)(void *partial, void *state),
                     void *state);

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
