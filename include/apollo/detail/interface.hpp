// The version of the interface between generated code and the runtime. It is
// part of every symbol's name, so a mismatch cannot link.
#pragma once

#define APOLLO_INTERFACE v2
#define APOLLO_EXPORT [[gnu::visibility("default")]]
/// For a lambda.
#define APOLLO_INLINE __attribute__((always_inline))

namespace apollo::detail {

inline constexpr int interface_version = 2;

/// In a device image, this and a kernel's `device_id` say that it must not run.
inline constexpr const char *refusal_mark = "apollo-refused-kernel:";

} // namespace apollo::detail
