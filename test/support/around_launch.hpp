// Lets a test act after a launch has staged its data, and before it takes the
// results back. Include it in one file of a program.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <functional>

inline std::function<void()> before_kernel = [] {};
inline std::function<void()> after_kernel = [] {};

// NOLINTNEXTLINE(bugprone-reserved-identifier,misc-definitions-in-headers)
extern "C" int __tgt_target_kernel(void *location, std::int64_t device,
                                   int teams, int threads, void *region,
                                   void *arguments) {
  static const auto real = reinterpret_cast<decltype(&__tgt_target_kernel)>(
      dlsym(RTLD_NEXT, "__tgt_target_kernel"));
  before_kernel();
  const int status = real(location, device, teams, threads, region, arguments);
  after_kernel();
  return status;
}
