#pragma once

#include <algorithm>

namespace apollo::runtime {

/// What an alternative is thought to cost before it is measured. The default
/// says that it is like any other.
struct CostModel {
  double fixed = 0;    ///< Seconds at any size, such as for a fork.
  double per_item = 0; ///< Seconds whatever the item's work, as for a transfer.
  double share = 1;    ///< Of the work's own time.
  /// It may be far faster or slower than this says, so it gets an early trial.
  bool is_doubtful = false;
  /// Those with the same number run the same machine code, so a trial of one
  /// tells about the others. Zero is like no other.
  unsigned code = 0;

  /// `seconds_per_item` is the work's own time for one item.
  double seconds(double items, double seconds_per_item) const {
    return fixed + (items * (per_item + (share * seconds_per_item)));
  }

  bool has_overhead_like(const CostModel &other) const {
    return std::max(fixed, other.fixed) <= 4 * std::min(fixed, other.fixed);
  }

  /// The seconds per item that explain a time, even if the overheads were
  /// guessed too high.
  double seconds_per_item(double items, double seconds) const {
    return std::max(seconds - fixed - (items * per_item), seconds / 8) /
           (items * share);
  }

  /// The same, if the fixed cost is far dearer than guessed, as a fork is when
  /// threads sleep. It goes no lower than `guessed` for that.
  double least_per_item(double items, double seconds, double guessed) const {
    constexpr double dearest_overhead = 40;
    return std::min(seconds_per_item(items, seconds),
                    std::max(guessed, (seconds - (dearest_overhead * fixed)) /
                                          (items * share)));
  }
};

} // namespace apollo::runtime
