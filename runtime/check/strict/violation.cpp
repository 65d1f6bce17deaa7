#include "check/strict/violation.hpp"

#include "check/common/interface.hpp"
#include "check/strict/arena.hpp"
#include "support/modules.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

namespace apollo::strict {
namespace {

/// Made without the heap, and written in one piece, as ranks share the stream.
class Message {
public:
  Message() {
    static std::atomic<bool> has_begun{false};
    if (has_begun.exchange(true))
      for (;;)
        pause();
    open_everything();
    add("apollo: error: ");
  }

  [[gnu::format(printf, 2, 3)]] void add(const char *format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    const int added =
        std::vsnprintf(text + length, sizeof(text) - length, format, arguments);
    va_end(arguments);
    length = std::min(length + std::max(added, 0), sizeof(text) - 1);
  }

  /// In the form that addr2line takes.
  void add_call(const void *return_address) {
    const runtime::Module module =
        runtime::module_of(static_cast<const char *>(return_address) - 1);
    const char *path = module.path != nullptr ? module.path : "?";
    add("%s+0x%" PRIxPTR, *path != '\0' ? path : program_invocation_name,
        module.offset);
  }

  void add_site(const LaunchSite &site) {
    if (site.kernel != nullptr)
      return add("the kernel at %s", site.kernel);
    if (site.region == nullptr)
      return add("the program");
    add("the target construct at ");
    add_call(site.region);
  }

  void add_allocation(const void *address) {
    const HeapBlock block = arena.block_around(address);
    if (block.begin == nullptr)
      return add("\n  %p is in the heap, but in no block\n", address);
    add("\n  %p is at offset %td of a %sblock of %zu bytes at %p", address,
        static_cast<const char *>(address) - block.begin,
        block.is_live ? "" : "freed ", block.size,
        static_cast<void *>(block.begin));
    add("\n  that was allocated at ");
    add_call(block.site);
    add("\n");
  }

  [[noreturn]] void end_program(int status) {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text, length);
    std::fflush(nullptr);
    std::_Exit(status);
  }

private:
  char text[4096] = {};
  std::size_t length = 0;
};

} // namespace

void report_access(const LaunchSite &site, const void *address) {
  Message message;
  message.add_site(site);
  message.add(" touched host memory");
  message.add_allocation(address);
  message.end_program(violation_status);
}

void report_transfer(const LaunchSite &site, const void *address,
                     std::size_t size) {
  Message message;
  message.add_site(site);
  message.add(" transfers %zu bytes that are not within one host allocation",
              size);
  message.add_allocation(address);
  message.end_program(violation_status);
}

void report_bad_free(const void *address) {
  Message message;
  message.add("the program frees memory that is not allocated");
  message.add_allocation(address);
  message.end_program(violation_status);
}

void refuse(const char *reason) {
  Message message;
  message.add("cannot check this program: %s\n", reason);
  message.end_program(EXIT_FAILURE);
}

} // namespace apollo::strict
