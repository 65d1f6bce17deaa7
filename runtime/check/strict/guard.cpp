#include "check/strict/guard.hpp"

#include "check/strict/arena.hpp"
#include "check/strict/faults.hpp"
#include "check/strict/violation.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <mutex>

namespace apollo::strict {
namespace {

constexpr int open_access = PROT_READ | PROT_WRITE;

int key = -1;
/// Whether some pages of the arena lack the key.
std::atomic<bool> has_holes{true};
std::mutex launch_mutex;
int running_kernels = 0;
thread_local Culprit *employer = nullptr;

bool take_resources() {
  const int applications_errno = errno;
  if (!arena.reserve())
    refuse("the process may not reserve 2 TiB of addresses; lift any `ulimit "
           "-v`, and let the system overcommit memory");
  key = pkey_alloc(0, 0);
  errno = applications_errno;
  return true;
}

int open_pages(char *begin, std::size_t size) {
  return has_protection_key() ? pkey_mprotect(begin, size, open_access, 0)
                              : mprotect(begin, size, open_access);
}

bool close_arena() {
  if (has_protection_key())
    return !has_holes.exchange(false) ||
           pkey_mprotect(arena.begin(), Arena::size, open_access, key) == 0;
  ++running_kernels;
  return mprotect(arena.begin(), Arena::size, PROT_NONE) == 0;
}

} // namespace

void start_guard() {
  [[maybe_unused]] static const bool has_started = take_resources();
}

bool has_protection_key() { return key >= 0; }

// A system call fails on a closed page, where other code would fault and go on.
// Small blocks hold the locks that other threads wait on in such calls.
std::size_t smallest_watched_block() { return has_protection_key() ? 0 : 8192; }

void begin_kernel(Culprit &kernel) {
  if (arena.contains(__builtin_frame_address(0)))
    refuse("a kernel is launched on a stack that lies in the heap");
  {
    const std::lock_guard lock(launch_mutex);
    catch_faults();
    if (!close_arena())
      refuse("the heap cannot be protected");
  }
  work_for(&kernel);
}

void end_kernel() {
  work_for(nullptr);
  if (has_protection_key())
    return;
  const std::lock_guard lock(launch_mutex);
  if (--running_kernels == 0)
    open_pages(arena.begin(), Arena::size);
}

Culprit *current_kernel() { return employer; }

void work_for(Culprit *kernel) {
  employer = kernel;
  if (has_protection_key())
    pkey_set(key, kernel != nullptr ? PKEY_DISABLE_ACCESS : 0);
}

void open_page(void *address) {
  const auto page_size = static_cast<std::size_t>(getpagesize());
  char *page = static_cast<char *>(address) -
               (reinterpret_cast<std::uintptr_t>(address) % page_size);
  // Scattered pages can exhaust the mappings that a process may have.
  if (open_pages(page, page_size) != 0)
    open_pages(arena.begin(), Arena::size);
  has_holes = true;
}

void open_everything() {
  work_for(nullptr);
  if (!has_protection_key() && arena.begin() != nullptr)
    open_pages(arena.begin(), Arena::size);
}

} // namespace apollo::strict
