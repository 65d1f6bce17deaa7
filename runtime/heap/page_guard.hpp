// Stops a thread that touches a page whose values are elsewhere, or that writes
// to a page of which there is a copy. This is Linux's userfaultfd: the thread
// sleeps in the kernel, with no signal, and a page appears whole or not at all.
//
// All but `next_fault` need the residency's lock.
#pragma once

#include "footprint/range_tree.hpp"

#include <sys/types.h>

#include <memory>
#include <string>

namespace apollo::runtime::heap {

/// Empty if this process may have guards.
std::string why_no_guards();
bool sees_faults_of_kernel();
/// Comes before the first guard. False if that turns out not to be so.
bool prepare_guards();
/// For a forked child, whose pages have no guards.
void forget_guards();

struct Fault {
  std::uintptr_t page;
  bool is_write;
  bool is_missing;
  pid_t thread;
};
Fault next_fault();
/// For a block that has been freed meanwhile, or whose guard could not be
/// lifted.
void serve_without_guard(std::uintptr_t page);
/// Lets the threads that stopped at the page try again.
void resume(std::uintptr_t page);

/// A guess, from one page, at whether nothing has been stored in the block.
bool seems_untouched(ByteRange block);

class PageGuard {
public:
  /// Null if the system has no room for it. The pages stay as they are.
  static std::unique_ptr<PageGuard> over(ByteRange block);
  explicit PageGuard(ByteRange block) : block(block) {}
  /// Pages that are absent then read as zeros. False if the system has no room
  /// for that.
  bool lift();

  /// Those that nothing has touched. They are absent, and stand for zeros.
  const RangeTree &blank_pages() const { return blank; }
  const RangeTree &writable_pages() const { return writable; }

  // These make absent pages present, but not yet writable.
  void install(ByteRange pages, const char *values);
  void install_blank(const ByteRanges &among);
  /// If the application has had the system discard it. Returns whether so.
  bool install_if_discarded(std::uintptr_t page);

  /// They must be present.
  void allow_writes(const ByteRanges &pages);
  void forbid_writes(const ByteRanges &pages);
  void drop(const ByteRanges &pages);

private:
  bool find_blank_pages();

  ByteRange block;
  RangeTree blank;
  RangeTree writable;
};

} // namespace apollo::runtime::heap
