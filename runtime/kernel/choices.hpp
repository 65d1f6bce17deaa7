#pragma once

#include "kernel/kernel_tuning.hpp"

#include <string>
#include <vector>

namespace apollo::runtime {

/// The tuner's winners, a text for each context that has any, as in
/// `in parallel: seq 1-12, simd-avx2 16-4145`.
std::vector<std::string> list_choices(KernelTuning &kernel);

} // namespace apollo::runtime
