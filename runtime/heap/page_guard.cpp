#include "heap/page_guard.hpp"

#include "heap/heap.hpp"
#include "heap/holds.hpp"
#include "support/deferred_signals.hpp"
#include "support/messages.hpp"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace apollo::runtime::heap {
namespace {

// Older headers lack these two.
constexpr int user_mode_only = 1;
constexpr int drop_even_if_locked = 24;

std::atomic<bool> has_privilege{false};
int faults = -1;
int page_map = -1;
std::size_t guard_count = 0;
std::size_t most_guards = 0;

[[noreturn]] void fail_to(const char *action) {
  fail(std::string("APOLLO_RESIDENCY=auto cannot ") + action + ": " +
       std::strerror(errno));
}

/// Only a privileged process is told of the faults of system calls.
int open_faults() {
  long file = syscall(SYS_userfaultfd, O_CLOEXEC);
  has_privilege = file >= 0;
  if (!has_privilege)
    file = syscall(SYS_userfaultfd, O_CLOEXEC | user_mode_only);
  uffdio_api api{UFFD_API,
                 UFFD_FEATURE_PAGEFAULT_FLAG_WP | UFFD_FEATURE_THREAD_ID, 0};
  if (file < 0 || ioctl(static_cast<int>(file), UFFDIO_API, &api) == 0)
    return static_cast<int>(file);
  close(static_cast<int>(file));
  errno = ENOTSUP;
  return -1;
}

/// Returns whether all of the pages were absent. One call cannot span the
/// parts of a block that the application has advised or protected differently.
bool copy_in(ByteRange pages, const char *values) {
  bool were_absent = true;
  for (std::size_t most = pages.size(); !pages.empty();) {
    uffdio_copy copy{pages.begin, reinterpret_cast<std::uintptr_t>(values),
                     std::min(most, pages.size()),
                     UFFDIO_COPY_MODE_WP | UFFDIO_COPY_MODE_DONTWAKE, 0};
    ioctl(faults, UFFDIO_COPY, &copy);
    std::size_t done = copy.copy > 0 ? copy.copy : 0;
    if (done == 0 && errno == EEXIST) {
      were_absent = false;
      done = page_size;
    } else if (done == 0 && errno == ENOENT && most > page_size) {
      most = page_size;
    } else if (done == 0 && errno != EAGAIN) {
      fail_to("give the host a page");
    }
    pages.begin += done;
    values += done;
  }
  return were_absent;
}

bool copy_zeros_in(ByteRange pages) {
  // Not constant, so that it takes no room in the file.
  alignas(65536) static std::array<char, std::size_t{1} << 20U> zeros;
  bool were_absent = true;
  for (auto at = pages.begin; at < pages.end; at += zeros.size())
    were_absent &=
        copy_in({at, std::min(at + zeros.size(), pages.end)}, zeros.data());
  return were_absent;
}

void set_protection(ByteRange pages, std::uint64_t mode) {
  uffdio_writeprotect request{{pages.begin, pages.size()}, mode};
  while (ioctl(faults, UFFDIO_WRITEPROTECT, &request) != 0) {
    if (errno == EAGAIN)
      continue;
    if (errno != ENOENT || pages.size() == page_size)
      fail_to("protect a page");
    for (auto at = pages.begin; at < pages.end; at += page_size)
      set_protection({at, at + page_size}, mode);
    return;
  }
}

} // namespace

std::string why_no_guards() {
  const int file = open_faults();
  if (file < 0)
    return std::string("this system does not offer userfaultfd with write "
                       "protection (") +
           std::strerror(errno) + ")";
  close(file);
  return "";
}

bool sees_faults_of_kernel() { return has_privilege; }

bool prepare_guards() {
  handlers_may_fault = true;
  // Each may take two of the process's mappings. Half are the application's.
  std::ifstream("/proc/sys/vm/max_map_count") >> most_guards;
  most_guards /= 4;
  page_map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  faults = open_faults();
  return most_guards != 0 && page_map >= 0 && faults >= 0;
}

void forget_guards() {
  // They stand for the parent's memory.
  close(std::exchange(faults, -1));
  close(std::exchange(page_map, -1));
  most_guards = 0;
}

Fault next_fault() {
  uffd_msg message{};
  while (read(faults, &message, sizeof(message)) != sizeof(message))
    if (errno != EINTR && errno != EAGAIN)
      fail_to("see the host's accesses");
  const auto &fault = message.arg.pagefault;
  return {fault.address & -page_size,
          (fault.flags & UFFD_PAGEFAULT_FLAG_WRITE) != 0,
          (fault.flags & UFFD_PAGEFAULT_FLAG_WP) == 0,
          static_cast<pid_t>(fault.feat.ptid)};
}

void serve_without_guard(std::uintptr_t page) {
  uffdio_zeropage request{{page, page_size}, UFFDIO_ZEROPAGE_MODE_DONTWAKE, 0};
  ioctl(faults, UFFDIO_ZEROPAGE, &request);
}

void resume(std::uintptr_t page) {
  uffdio_range range{page, page_size};
  if (ioctl(faults, UFFDIO_WAKE, &range) != 0)
    fail_to("resume a thread");
}

bool seems_untouched(ByteRange block) {
  unsigned char is_present = 0;
  const std::uintptr_t middle = block.begin + ((block.size() - 1) / 2);
  return mincore(to_pointer(middle & -page_size), 1, &is_present) == 0 &&
         (is_present & 1U) == 0;
}

std::unique_ptr<PageGuard> PageGuard::over(ByteRange block) {
  if (guard_count >= most_guards || !mark_guarded(block, true))
    return nullptr;
  // Their holders did not see the mark, and so have not touched them.
  for (const ByteRange held : held_among(block))
    for (auto at = held.begin; at < held.end; at += page_size)
      touch_for_write(at);

  auto guard = std::make_unique<PageGuard>(block);
  uffdio_register request{{block.begin, block.size()},
                          UFFDIO_REGISTER_MODE_MISSING |
                              UFFDIO_REGISTER_MODE_WP,
                          0};
  if (ioctl(faults, UFFDIO_REGISTER, &request) != 0) {
    mark_guarded(block, false);
    return nullptr;
  }
  ++guard_count;
  if (!guard->find_blank_pages())
    fail_to("read /proc/self/pagemap");
  return guard;
}

/// To mincore, a page that is swapped out would seem absent.
bool PageGuard::find_blank_pages() {
  constexpr unsigned present_or_swapped_bits = 62;
  std::array<std::uint64_t, 512> entries;
  ByteRanges absent;
  for (auto at = block.begin; at < block.end;) {
    const std::size_t count =
        std::min(entries.size(), (block.end - at) / page_size);
    const auto size = static_cast<ssize_t>(count * sizeof(entries[0]));
    if (pread(page_map, entries.data(), size,
              static_cast<off_t>(at / page_size * sizeof(entries[0]))) != size)
      return false;
    for (std::size_t i = 0; i < count; ++i, at += page_size)
      if (entries[i] >> present_or_swapped_bits == 0)
        absent.add({at, at + page_size});
  }
  blank.add(absent);
  writable.add(ByteRanges(block) - absent);
  return true;
}

bool PageGuard::lift() {
  // Before Linux 6.0, the protection would outlast the registration.
  set_protection(block, UFFDIO_WRITEPROTECT_MODE_DONTWAKE);
  uffdio_range range{block.begin, block.size()};
  if (ioctl(faults, UFFDIO_UNREGISTER, &range) != 0)
    return false;
  --guard_count;
  mark_guarded(block, false);
  return true;
}

void PageGuard::install(ByteRange pages, const char *values) {
  if (!copy_in(pages, values))
    fail("APOLLO_RESIDENCY=auto finds that the program has mapped other memory "
         "over a block of its heap");
}

void PageGuard::install_blank(const ByteRanges &among) {
  const ByteRanges pages = blank & among;
  for (const ByteRange range : pages)
    copy_zeros_in(range);
  blank.remove(pages);
}

bool PageGuard::install_if_discarded(std::uintptr_t page) {
  const ByteRange one{page, page + page_size};
  if (!copy_zeros_in(one))
    return false;
  writable.remove(ByteRanges(one));
  return true;
}

void PageGuard::allow_writes(const ByteRanges &pages) {
  for (const ByteRange range : pages - (writable & pages))
    set_protection(range, UFFDIO_WRITEPROTECT_MODE_DONTWAKE);
  writable.add(pages);
}

void PageGuard::forbid_writes(const ByteRanges &pages) {
  for (const ByteRange range : writable &pages)
    set_protection(range, UFFDIO_WRITEPROTECT_MODE_WP);
  writable.remove(pages);
}

// MPI libraries watch madvise, to forget the pages that they have registered.
void PageGuard::drop(const ByteRanges &pages) {
  for (const ByteRange range : pages - (blank & pages))
    if (madvise(to_pointer(range.begin), range.size(), MADV_DONTNEED) != 0 &&
        madvise(to_pointer(range.begin), range.size(), drop_even_if_locked) !=
            0)
      fail_to("take a page from the host");
  blank.remove(pages);
  writable.remove(pages);
}

} // namespace apollo::runtime::heap
