// What only the AST knows about a global, kept on it as an IR attribute.
#pragma once

namespace apollo {

/// Clang gives device code a copy of this constant without being asked.
inline constexpr const char *OnDeviceMark = "apollo-on-device";

/// Appended code can take its address through its symbol.
inline constexpr const char *NameableMark = "apollo-nameable";

} // namespace apollo
