// The environment variables that steer the runtime.
#pragma once

#include <apollo/detail/kernel.hpp>

#include <array>
#include <optional>

namespace apollo::runtime {

using detail::Variant;

inline constexpr std::array<const char *, detail::variant_count> variant_names{
    "seq", "simd", "omp", "offload"};

struct Settings {
  bool tune = true;
  std::optional<Variant> forced;
  bool report = false;
  bool offload_is_mandatory = false;
  bool offload_is_disabled = false;
};

/// Read once. A value that makes no sense gets a warning and the default.
const Settings &settings();

} // namespace apollo::runtime
