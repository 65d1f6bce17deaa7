// The parallel loops that the compiler found in all files of the program.
#pragma once

#include <cstddef>

namespace apollo::runtime {

struct LoopCounts {
  std::size_t tuned;
  std::size_t left;
};

LoopCounts count_loops();

} // namespace apollo::runtime
