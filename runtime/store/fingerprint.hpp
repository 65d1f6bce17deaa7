#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace apollo::runtime {

/// The FNV-1a hash as 16 hexadecimal digits. Unlike std::hash, it is the same
/// in every build, so it can be stored.
inline std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text)
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); digit != digits.rend();
       ++digit, hash /= 16)
    *digit = "0123456789abcdef"[hash % 16];
  return digits;
}

} // namespace apollo::runtime
