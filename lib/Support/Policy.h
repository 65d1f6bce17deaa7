#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace apollo {

enum class Policy : std::uint8_t { Serial, Simd, Threads, Gpu, Tuned };

/// The tag types of the source API, in the order of `Policy`.
inline constexpr std::array<const char *, 5> PolicyNames{
    "cpu_serial_exec", "simd_exec", "cpu_parallel_exec", "gpu_parallel_exec",
    "auto_exec"};

inline const char *nameOf(Policy P) {
  return PolicyNames[static_cast<std::size_t>(P)];
}

} // namespace apollo
