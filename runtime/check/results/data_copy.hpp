// A copy of what a launch touches, closure included, whose pointers lead into
// the copy. Any variant can run on it, and the application sees nothing.
//
// Code names a global by its address, so a global, and all that is reached
// through one, stays in place. The kernel's stores to that are undone, which is
// allowed only where it would store anyway: others may be filling the gaps.
#pragma once

#include "check/results/touched_data.hpp"

#include <memory>
#include <vector>

namespace apollo::runtime {

struct CopiedSection {
  std::size_t array;
  ByteRange bytes; ///< The application's addresses.
  char *copy;

  bool is_in_place() const { return copy == to_pointer(bytes.begin); }
};
using CopiedSections = std::vector<CopiedSection>;

/// The bytes of some sections, one after the other.
using Snapshot = std::vector<char>;
Snapshot snapshot_of(const CopiedSections &sections);
void restore(const CopiedSections &sections, const Snapshot &snapshot);

/// Arrays that overlap or are compared, and so must keep their distances.
struct CopyBlock {
  ByteRange bytes;
  std::vector<std::size_t> arrays;
  /// It holds a global, or a pointer that stays in place leads to it.
  bool is_in_place = false;
};

class DataCopy {
public:
  /// Throws CannotCheck.
  explicit DataCopy(const TouchedData &original);

  Launch launch() const { return {segment, address_of(0, original_body)}; }
  /// Where the copy has an address of the array's.
  char *address_of(std::size_t array, std::uintptr_t address) const {
    return to_pointer(address + shifts[array]);
  }
  bool is_in_place(std::size_t array) const { return shifts[array] == 0; }
  /// Whether an access, given in the copy's addresses, stays in the copy.
  bool holds(const AccessRange &access) const;

  /// What the launch may store to.
  CopiedSections written;
  bool writes_in_place = false;

private:
  void place(const std::vector<CopyBlock> &blocks);
  void fill(const TouchedData &original, const std::vector<CopyBlock> &blocks);
  void find_written(const TouchedData &original);

  detail::Segment segment;
  std::uintptr_t original_body;
  std::shared_ptr<void> memory;
  /// By array: what its addresses in the copy are ahead of the application's.
  std::vector<std::uintptr_t> shifts;
  ByteRanges readable;
  ByteRanges writable;
};

} // namespace apollo::runtime
