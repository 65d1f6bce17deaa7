// What the emulated machine is like, and what it has counted.
// docs/internals/testing.md lists the variables that set it up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#define EXPORT extern "C" [[gnu::visibility("default")]]

namespace emulated_gpu {

/// The driver's own numbers.
enum Status : int { // NOLINT(performance-enum-size)
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  no_device = 100,
  invalid_device = 101,
  invalid_context = 201,
  no_binary_for_gpu = 209,
  invalid_handle = 400,
  not_found = 500,
  launch_failed = 719,
  not_supported = 801,
};

struct Machine {
  /// Of each GPU: 90 for sm_90.
  std::vector<int> architectures;
  std::size_t memory;
  bool reaches_pageable_memory;
  /// If not zero, kernels and copies do nothing, and copies take their time.
  double link_bytes_per_second;
};

const Machine &machine();

/// What the test wants this call to return, which is mostly `success`.
Status planned_status(std::string_view call);

/// The order is that of the report.
struct Counts {
  std::uint64_t launches, to, from, copies, allocations, waits, contexts,
      device_mallocs, pinned_bytes, calls;
};

extern Counts counts;

/// For what a driver would not forgive, or the emulation cannot do.
[[noreturn]] void fail(const std::string &message);

} // namespace emulated_gpu
