#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace apollo::runtime {

/// Small ranges that are no further apart than this share a copy.
inline constexpr std::size_t widest_gap = 1024;

struct Copy {
  enum class Direction : std::uint8_t { to_device, to_host, on_device };

  static Copy upload(std::uintptr_t to, const void *from, std::size_t size) {
    return {Direction::to_device, to, reinterpret_cast<std::uintptr_t>(from),
            size};
  }
  static Copy download(void *to, std::uintptr_t from, std::size_t size) {
    return {Direction::to_host, reinterpret_cast<std::uintptr_t>(to), from,
            size};
  }
  /// An upload or a download.
  static Copy between(void *host, std::uintptr_t device, std::size_t size,
                      Direction direction) {
    return direction == Direction::to_device ? upload(device, host, size)
                                             : download(host, device, size);
  }
  static Copy on_device(std::uintptr_t to, std::uintptr_t from,
                        std::size_t size) {
    return {Direction::on_device, to, from, size};
  }

  Direction direction;
  std::uintptr_t to;
  std::uintptr_t from;
  std::size_t size;
};

/// They are made in order, and share one wait.
using Copies = std::vector<Copy>;

} // namespace apollo::runtime
