// One kernel's tree: first its kinds of launch, then sizes, and other features
// only at the sizes where they clearly pay.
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

inline runtime::KernelTree model_entry(const runtime::Subject &subject,
                                       runtime::Tree tree) {
  return {subject.kernel, subject.body_hash, subject.location, subject.func,
          std::move(tree)};
}

} // namespace apollo::tune
