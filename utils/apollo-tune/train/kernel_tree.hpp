// One kernel's tree: first its situations, then sizes, and other features only
// at the sizes where they clearly pay.
#pragma once

#include "store/model.hpp"
#include "train/dataset.hpp"

#include <vector>

namespace apollo::tune {

struct KernelFit {
  runtime::Tree tree;
  /// The samples, parted so that in each part only the size matters.
  std::vector<Timings> regimes;
};

/// `timings` are the kernel's, or some of them, but not none.
KernelFit fit_kernel(const SampleTable &table, const Kernel &kernel,
                     const Timings &timings);

} // namespace apollo::tune
