#pragma once

#include <cstdint>
#include <string>

namespace apollo {

/// Another library's reducer. Unlike Apollo's, it holds its total in the
/// closure.
struct HeldReducer {
  std::int64_t Offset;
  std::int64_t TotalOffset;
  /// The type of Apollo's equal operation. Empty if there is none.
  std::string Operation;
  bool IsLocated;
  std::string Name;
};

} // namespace apollo
