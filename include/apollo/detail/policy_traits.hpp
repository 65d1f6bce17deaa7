// What the shared headers must know of a policy tag. Each front end specialises
// these for its own tags.
#pragma once

namespace apollo::detail {

/// Without a plan, the loop runs on host threads.
template <class Policy> inline constexpr bool is_threaded_policy = false;

/// The loop may have an offload variant.
template <class Policy> inline constexpr bool may_offload = false;

/// Each thread runs a copy of the body, so the copying is analysed too.
template <class Policy> inline constexpr bool copies_body = false;

} // namespace apollo::detail
