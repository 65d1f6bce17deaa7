// Makes calls fail: the MPI library's, through its profiling interface, and
// those of the heap and the system.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::test {

struct ResourceLimits {
  bool refuses_one_sided = false;
  bool refuses_shared = false;
  /// Zero leaves the nodes as they are.
  int ranks_on_node = 0;
  /// Those for graphs and nodes.
  bool refuses_communicators = false;
  std::size_t largest_new = SIZE_MAX;
  /// Of the one that holds all ranks' windows. Zero leaves it as it is.
  std::size_t file_system_size = 0;
  /// A store to such a window gets SIGBUS.
  bool gives_windows_without_pages = false;
  bool refuses_persistent_sends = false;
};

/// They hold on this rank while it lives.
class ScopedLimits {
public:
  explicit ScopedLimits(ResourceLimits limits);
  ScopedLimits(const ScopedLimits &) = delete;
  ScopedLimits &operator=(const ScopedLimits &) = delete;
  ~ScopedLimits();
};

/// Made and not yet freed.
int open_windows();
/// This rank's part of those.
std::size_t window_bytes();

/// Whether the system can tell that a store would get SIGBUS.
bool can_prefault_pages();

} // namespace apollo::test
