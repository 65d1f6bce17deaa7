// Makes the MPI library seem poorer than it is, through its profiling
// interface, and the heap too.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::test {

struct LibraryLimits {
  bool refuses_one_sided = false;
  bool refuses_shared = false;
  /// Zero leaves the nodes as they are.
  int ranks_on_node = 0;
  /// Those for graphs and nodes.
  bool refuses_communicators = false;
  std::size_t largest_new = SIZE_MAX;
};

/// They hold on this rank while it lives.
class PoorerLibrary {
public:
  explicit PoorerLibrary(LibraryLimits limits);
  PoorerLibrary(const PoorerLibrary &) = delete;
  PoorerLibrary &operator=(const PoorerLibrary &) = delete;
  ~PoorerLibrary();
};

/// Made and not yet freed.
int open_windows();

} // namespace apollo::test
