// What libapollo and the strict device, libapollo-check, know of each other.
#pragma once

#include <cstdint>

namespace apollo::strict {

/// It lies beside libapollo.
inline constexpr const char *library_name = "libapollo-check.so";

/// The exit status of a program that broke a rule.
inline constexpr int violation_status = 86;

/// Describes the kernel that the calling thread is launching. May return null.
using KernelNamer = const char *();

struct Attachment {
  /// Of any target region, so far.
  std::uint64_t (*launches)();
  /// Heap blocks of fewer bytes are not watched.
  std::uint64_t smallest_block;
  /// Of all transfers, so far.
  std::uint64_t (*bytes_to_device)();
  std::uint64_t (*bytes_from_device)();
};

/// A caller with a namer takes over the report at exit.
using Attach = const Attachment *(KernelNamer *namer);
inline constexpr const char *attach_symbol = "apollo_strict_attach_v1";

} // namespace apollo::strict
