// What each variant costs in each cell, from noisy samples with gaps.
#pragma once

#include "train/dataset.hpp"
#include "tuning/statistics.hpp"

#include <cmath>
#include <cstdint>
#include <vector>

namespace apollo::tune {

using runtime::lower_median;

struct Estimate {
  double nanoseconds = HUGE_VAL;
  double error = 0; ///< The standard error, relative.
  std::size_t samples = 0;

  bool is_known() const { return std::isfinite(nanoseconds); }
};

/// The mean of the middle three fifths. Times above thrice the median are left
/// out first, unless they are clearly more than a fifth: then they are how the
/// variant behaves.
Estimate typical_time(std::vector<double> times);

/// A variant this close to the fastest is as good.
inline constexpr double tie_margin = 0.05;

struct CellCosts {
  std::uint32_t cell = 0;        ///< Index into Kernel::cells.
  std::uint32_t example_row = 0; ///< One of its samples.
  double launches = 0;
  /// Of one launch, by Kernel::variants. With no samples it comes from other
  /// sizes; it is unknown only if the variant never ran in this kind of launch.
  std::vector<Estimate> variants;

  std::size_t fastest() const {
    return &min_by(variants, &Estimate::nanoseconds) - variants.data();
  }
  double least() const { return variants[fastest()].nanoseconds; }
};

/// The cells that have samples, in order.
using Costs = std::vector<CellCosts>;

/// Each from its own samples alone. `timings` are the kernel's, or some of
/// them.
Costs measure_costs(const Kernel &kernel, const Timings &timings);

/// As measure_costs(), but each also borrows from the neighbouring sizes.
Costs estimate_costs(const Kernel &kernel, const Timings &timings);

/// How much a relative loss in each cell matters; they add up to one. By time
/// alone small launches would not count, and by launches alone rare large ones.
/// Half is shared evenly, as the next run may have other sizes.
std::vector<double> cell_weights(const Costs &costs);

} // namespace apollo::tune
