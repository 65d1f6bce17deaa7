// Host memory accesses that must leave no trace.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <cstddef>

namespace apollo::runtime {

/// Copies from addresses that the kernel may never use, without faulting. Pages
/// that do not exist read as zeros. False if some page exists but cannot be
/// read, or if so many are missing that the range is surely nonsense.
bool read_speculatively(char *to, ByteRange from);

/// The pages that are known to be readable, for the length of one launch.
class ReadablePages {
public:
  /// For bytes that the loop surely reads.
  void add_around(ByteRange bytes);
  bool contain(ByteRange bytes) const {
    return find_containing(known, bytes) != nullptr;
  }
  /// Asks the system if it has to. Empty if `bytes` cannot be read.
  ByteRange find_around(ByteRange bytes);

private:
  ByteRanges known;
};

/// A memcpy that no sanitizer sees, for an object that may have ended.
void read_unsanitized(char *to, ByteRange from);

/// Whether all pages exist, but for some at either end.
bool mostly_exists(ByteRange range);

/// Stores only the bytes in which `after` differs from `before`. Another thread
/// or an MPI_Irecv may be filling the others.
void store_changes(char *host, const char *before, const char *after,
                   std::size_t size);

} // namespace apollo::runtime
