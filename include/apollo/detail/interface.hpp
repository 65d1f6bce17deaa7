// The version of the interface between generated code and the runtime. It is
// part of every symbol's name, so a mismatch cannot link.
#pragma once

#define APOLLO_INTERFACE v1
#define APOLLO_EXPORT [[gnu::visibility("default")]]

namespace apollo::detail {

inline constexpr int interface_version = 1;

} // namespace apollo::detail
