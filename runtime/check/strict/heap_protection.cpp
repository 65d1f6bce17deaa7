#include "check/strict/heap_protection.hpp"

#include "check/strict/arena.hpp"
#include "check/strict/violation.hpp"
#include "support/modules.hpp"
#include "support/scope_exit.hpp"

#include <execinfo.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>
#include <utility>

namespace apollo::strict {
namespace {

constexpr int open_access = PROT_READ | PROT_WRITE;

int key = -1;
/// Whether some pages of the arena lack the key.
std::atomic<bool> has_open_pages{true};
std::mutex launch_mutex;
int running_kernels = 0;
struct sigaction previous_handler{};
thread_local LaunchSite *kernel_of_thread = nullptr;

bool reserve_arena_and_key() {
  const auto kept_errno = runtime::preserve_errno();
  if (!arena.reserve())
    refuse("the process may not reserve 2 TiB of addresses; lift any `ulimit "
           "-v`, and let the system overcommit memory");
  key = pkey_alloc(0, 0);
  return true;
}

int open_pages(char *begin, std::size_t size) {
  return has_protection_key() ? pkey_mprotect(begin, size, open_access, 0)
                              : mprotect(begin, size, open_access);
}

bool close_arena() {
  if (has_protection_key())
    return !has_open_pages.exchange(false) ||
           pkey_mprotect(arena.begin(), Arena::size, open_access, key) == 0;
  ++running_kernels;
  return mprotect(arena.begin(), Arena::size, PROT_NONE) == 0;
}

/// Until the next launch.
void open_page(void *address) {
  const auto page_size = static_cast<std::size_t>(getpagesize());
  char *page = static_cast<char *>(address) -
               (reinterpret_cast<std::uintptr_t>(address) % page_size);
  // Scattered pages can exhaust the mappings that a process may have.
  if (open_pages(page, page_size) != 0)
    open_pages(arena.begin(), Arena::size);
  has_open_pages = true;
}

/// The fault recurs under the other handler. That may hand it back, and it then
/// gets the default action.
void pass_on(const siginfo_t &fault) {
  const struct sigaction other = std::exchange(previous_handler, {});
  sigaction(SIGSEGV, &other, nullptr);
  const bool was_sent = fault.si_code <= 0;
  if (was_sent)
    raise(SIGSEGV);
}

void on_fault(int, siginfo_t *fault, void *) {
  if (fault->si_code != (has_protection_key() ? SEGV_PKUERR : SEGV_ACCERR) ||
      !arena.contains(fault->si_addr))
    return pass_on(*fault);

  const auto kept_errno = runtime::preserve_errno();
  if (const LaunchSite *kernel = current_kernel()) {
    // This function, the signal's trampoline, the access, and its caller: a
    // kernel answers for its own memcpy, but not for the buffers of printf.
    void *frames[4] = {};
    backtrace(frames, std::size(frames));
    if (std::any_of(std::begin(frames), std::end(frames),
                    runtime::is_device_code))
      report_access(*kernel, fault->si_addr);
  }
  open_page(fault->si_addr);
}

/// Puts the handler in front of any that the application or its MPI library has
/// installed since the last call. Not thread-safe.
void catch_faults() {
  // The first call loads the unwinder, which a handler must not do.
  void *frame = nullptr;
  [[maybe_unused]] static const int depth = backtrace(&frame, 1);

  struct sigaction action{};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO;
  struct sigaction former{};
  sigaction(SIGSEGV, &action, &former);
  if (former.sa_sigaction != on_fault)
    previous_handler = former;
}

} // namespace

void start_protection() {
  [[maybe_unused]] static const bool has_started = reserve_arena_and_key();
}

bool has_protection_key() { return key >= 0; }

// A system call fails on a closed page, where other code would fault and go on.
// Small blocks hold the locks that other threads wait on in such calls.
std::size_t smallest_watched_block() { return has_protection_key() ? 0 : 8192; }

void begin_kernel(LaunchSite &kernel) {
  if (arena.contains(__builtin_frame_address(0)))
    refuse("a kernel is launched on a stack that lies in the heap");
  {
    const std::lock_guard lock(launch_mutex);
    catch_faults();
    if (!close_arena())
      refuse("the heap cannot be protected");
  }
  set_current_kernel(&kernel);
}

void end_kernel() {
  set_current_kernel(nullptr);
  if (has_protection_key())
    return;
  const std::lock_guard lock(launch_mutex);
  if (--running_kernels == 0)
    open_pages(arena.begin(), Arena::size);
}

LaunchSite *current_kernel() { return kernel_of_thread; }

void set_current_kernel(LaunchSite *kernel) {
  kernel_of_thread = kernel;
  if (has_protection_key())
    pkey_set(key, kernel != nullptr ? PKEY_DISABLE_ACCESS : 0);
}

void open_everything() {
  set_current_kernel(nullptr);
  if (!has_protection_key() && arena.begin() != nullptr)
    open_pages(arena.begin(), Arena::size);
}

} // namespace apollo::strict
