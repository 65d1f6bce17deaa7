// Which samples to hold out, so as to evaluate a tree on some that it never
// saw.
#pragma once

#include "train/dataset.hpp"

#include <cstdint>
#include <vector>

namespace apollo::tune {

struct Folds {
  unsigned count = 0;
  bool are_whole_runs = false;
  std::vector<std::uint8_t> by_row;
};

/// Whole runs, if each fold can then hold every variant of the kernel. If not,
/// as with a single run, the earlier and the later half of the samples of each
/// cell and variant. Sets `by_row` for this kernel's rows only.
void assign_folds(const Kernel &kernel, Folds &folds);

} // namespace apollo::tune
