// What apollo-suite does. Each command throws if a result is wrong.
#pragma once

#include "form.hpp"

#include <chrono>
#include <cstdint>
#include <map>

namespace suite {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Holds the serial form against the expected results, and `repeats` launches
/// of each form that has the kernel against the serial form. Returns their count.
std::int64_t check(const Kernel &kernel, int size,
                   const std::vector<Form> &forms, int repeats);

/// For each form that has the kernel, the seconds a launch took in each round.
/// A form's second mention is named FORM#2.
using Cell = std::map<std::string, std::vector<double>>;
Cell time_cell(const Kernel &kernel, int size, const std::vector<Form> &forms,
               int rounds);

/// What crosses between host and device in one launch.
struct Traffic {
  std::uint64_t launches = 0, to_device = 0, from_device = 0;
  /// The calls of the driver, which only the emulated GPU counts.
  std::uint64_t copies = 0, allocations = 0, waits = 0;
};

/// Of a launch after the first, on arrays that `store` keeps. The program must
/// run on the strict device or the emulated GPU, which does the counting.
Traffic count_traffic(const Kernel &kernel, int size, const Form &form,
                      Store store);

struct MixOptions {
  enum class Balance : std::uint8_t { launches, time };

  unsigned seed = 1;
  int steps = 5;
  Balance balance = Balance::launches;
  /// For each kernel.
  int problems = 6;
  int smallest = 100, largest = 10'000'000;
};

struct MixResult {
  double seconds = 0;
  /// Those that were timed.
  std::int64_t launches = 0;
  std::map<std::string, double> checks;
};

MixResult run_mix(const Form &form, const std::vector<Kernel> &kernels,
                  const MixOptions &options);

} // namespace suite
