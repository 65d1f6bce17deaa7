// Runs a kernel. Its blocks take turns, and the threads of one are fibres, so
// that the real barriers and shuffles of the device runtime work.
#pragma once

#include <array>
#include <cstdint>

namespace emulated_gpu {

inline constexpr std::uint32_t warp_size = 32;
inline constexpr std::uint32_t most_threads = 1024;

struct Grid {
  void *kernel;
  /// An OpenMP kernel takes each as 64 bits.
  std::array<std::uint64_t, 64> arguments;
  std::uint32_t blocks;
  std::uint32_t threads;
  int gpu;
};

/// False if a thread trapped. Only one can run at a time.
bool run(const Grid &launched);

} // namespace emulated_gpu
