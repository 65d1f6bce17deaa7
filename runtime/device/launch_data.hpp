// Evaluates a kernel's description for one launch.
#pragma once

#include "device/mappings.hpp"
#include "sections/byte_ranges.hpp"
#include "sections/description.hpp"

#include <cstdint>
#include <vector>

namespace apollo::runtime {

struct Launch {
  std::int64_t begin;
  std::int64_t end;
  void *body;
};

/// The host addresses of one access.
struct Touch {
  std::size_t array;
  Use use;
  ByteRange bytes;
  bool is_exact; ///< If not, `bytes` may reach outside the array.
};

struct LaunchData {
  std::vector<std::uint64_t> inputs;
  std::vector<char> whole_closure;
  std::vector<Touch> touches;
  /// The application's mappings that hold any of the above.
  std::vector<Mapping> mapped;
  /// Why the launch cannot be offloaded, or null.
  const char *obstacle = nullptr;
};

LaunchData evaluate_launch(const Description &description,
                           const Launch &launch);

} // namespace apollo::runtime
