#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace apollo {

/// A number within an element, or an array of them.
struct ScalarMember {
  enum class Type : std::uint8_t { Signed, Unsigned, Float };

  /// Such as `.corner[4:24].x`, where an array is `[count:stride]`.
  std::string Path;
  std::int64_t Offset;
  std::int64_t Size;
  Type Held;
};

/// What a pointer points to, without its padding.
struct ElementLayout {
  std::int64_t Size = 1;
  /// It is the one object that a reference or `this` stands for.
  bool IsSingle = false;
  /// Its unions, bit-fields and virtual bases are left out.
  bool IsPartial = false;
  std::vector<ScalarMember> Members;
};

} // namespace apollo
