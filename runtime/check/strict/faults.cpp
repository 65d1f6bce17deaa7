#include "check/strict/faults.hpp"

#include "check/strict/arena.hpp"
#include "check/strict/guard.hpp"
#include "check/strict/modules.hpp"
#include "check/strict/violation.hpp"

#include <execinfo.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <iterator>
#include <utility>

namespace apollo::strict {
namespace {

struct sigaction displaced{};

/// The fault recurs under the other handler. That may hand it back, and it then
/// gets the default action.
void pass_on(const siginfo_t &fault) {
  const struct sigaction other = std::exchange(displaced, {});
  sigaction(SIGSEGV, &other, nullptr);
  const bool was_sent = fault.si_code <= 0;
  if (was_sent)
    raise(SIGSEGV);
}

void on_fault(int, siginfo_t *fault, void *) {
  if (fault->si_code != (has_protection_key() ? SEGV_PKUERR : SEGV_ACCERR) ||
      !arena.contains(fault->si_addr))
    return pass_on(*fault);

  const int applications_errno = errno;
  if (const Culprit *kernel = current_kernel()) {
    // This function, the signal's trampoline, the access, and its caller: a
    // kernel answers for its own memcpy, but not for the buffers of printf.
    void *frames[4] = {};
    backtrace(frames, std::size(frames));
    if (std::any_of(std::begin(frames), std::end(frames), is_device_code))
      report_access(*kernel, fault->si_addr);
  }
  open_page(fault->si_addr);
  errno = applications_errno;
}

} // namespace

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
    displaced = former;
}

} // namespace apollo::strict
