#pragma once

#include <algorithm>

namespace apollo::runtime {

/// What an alternative is thought to cost before it is measured. The default
/// says that it is like any other.
struct Guess {
  double fixed = 0;    ///< Seconds at any size, such as for a fork.
  double per_item = 0; ///< Seconds whatever the item's work, as for a transfer.
  double share = 1;    ///< Of the work's own time.

  /// `pace` is the work's own time for one item.
  double seconds(double items, double pace) const {
    return fixed + (items * (per_item + (share * pace)));
  }

  bool has_overhead_like(const Guess &other) const {
    return std::max(fixed, other.fixed) <= 4 * std::min(fixed, other.fixed);
  }

  /// The pace that explains a time, even if the overheads were guessed too
  /// high.
  double pace(double items, double seconds) const {
    return std::max(seconds - fixed - (items * per_item), seconds / 8) /
           (items * share);
  }

  /// The same, if the fixed cost is far dearer than guessed, as a fork is when
  /// threads sleep. It goes no lower than `guessed` for that.
  double least_pace(double items, double seconds, double guessed) const {
    constexpr double dearest_overhead = 40;
    return std::min(pace(items, seconds),
                    std::max(guessed, (seconds - (dearest_overhead * fixed)) /
                                          (items * share)));
  }
};

} // namespace apollo::runtime
