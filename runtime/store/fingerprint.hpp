// Hashes that can be stored: unlike std::hash, they are the same in every
// build.
#pragma once

#include <cinttypes>
#include <cstdio>
#include <string>
#include <string_view>

namespace apollo::runtime {

inline std::uint64_t fnv1a(std::string_view bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes)
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

/// At least `fewest` of them.
inline std::string hex_digits(std::uint64_t bits, int fewest = 16) {
  char digits[17];
  std::snprintf(digits, sizeof digits, "%0*" PRIx64, fewest, bits);
  return digits;
}

inline std::string fingerprint(std::string_view text) {
  return hex_digits(fnv1a(text));
}

} // namespace apollo::runtime
