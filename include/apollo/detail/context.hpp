// Tells code where it is being compiled for.
#pragma once

namespace apollo::detail {

constexpr bool in_device_code() { return false; }
#if defined(_OPENMP) && defined(__clang__)
#pragma omp begin declare variant match(device = {kind(nohost)})
constexpr bool in_device_code() { return true; }
#pragma omp end declare variant
#endif

/// The analysis replaces each call by `true`, to see what a device would run.
[[gnu::always_inline]] inline bool is_analysed() noexcept { return false; }

} // namespace apollo::detail
