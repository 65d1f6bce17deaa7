// The messages with which the strict device ends a program.
#pragma once

#include "check/strict/heap_protection.hpp"

#include <cstddef>

namespace apollo::strict {

[[noreturn]] void report_access(const LaunchSite &site, const void *address);
[[noreturn]] void report_transfer(const LaunchSite &site, const void *address,
                                  std::size_t size);
[[noreturn]] void report_bad_free(const void *address);

/// For when going on would check nothing.
[[noreturn]] void refuse(const char *reason);

} // namespace apollo::strict
