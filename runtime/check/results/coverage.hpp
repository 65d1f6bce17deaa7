// Which launches of each kernel are checked, and the summary of what was.
#pragma once

#include "kernel/kernel_tuning.hpp"

#include <cstdint>
#include <string>

namespace apollo::runtime {

/// Counts a launch. If it is one to check, returns its number among the
/// kernel's launches, from one; otherwise zero.
std::uint64_t sample_launch(const KernelTuning &kernel, std::uint64_t trips);

// Of a launch in the sample.
void note_compared(const KernelTuning &kernel);
void note_not_compared(const KernelTuning &kernel, const std::string &reason);
/// Something that its comparison left out.
void note_left_out(const KernelTuning &kernel, const std::string &what);

void print_coverage(int exit_status);

} // namespace apollo::runtime
