#include "train/folds.hpp"

#include <algorithm>
#include <map>

namespace apollo::tune {
namespace {

constexpr std::size_t most_folds = 3;

/// Returns the number of folds, which is 1 if the runs do not suffice.
unsigned assign_runs(const Kernel &kernel, Folds &folds) {
  // A run that was forced to one variant can only be evaluated beside others.
  constexpr std::uint32_t several = UINT32_MAX;
  std::map<std::uint32_t, std::uint32_t> variant_of_run;
  for (const Timing &timing : kernel.timings) {
    std::uint32_t &variant =
        variant_of_run.try_emplace(timing.run, timing.variant).first->second;
    if (variant != timing.variant)
      variant = several;
  }
  std::map<std::uint32_t, std::size_t> runs_by_variant;
  std::map<std::uint32_t, std::size_t> turn_of_run;
  for (const auto &[run, variant] : variant_of_run)
    turn_of_run[run] = runs_by_variant[variant]++;

  std::size_t count = most_folds;
  for (const auto &[variant, runs] : runs_by_variant)
    count = std::min(count, runs);
  if (const auto mixed = runs_by_variant.find(several);
      mixed != runs_by_variant.end() && mixed->second > 1)
    count = std::min(most_folds, mixed->second);

  for (const Timing &timing : kernel.timings)
    folds.by_row[timing.row] =
        static_cast<std::uint8_t>(turn_of_run[timing.run] % count);
  return static_cast<unsigned>(count);
}

} // namespace

void assign_folds(const Kernel &kernel, Folds &folds) {
  folds.count = assign_runs(kernel, folds);
  folds.are_whole_runs = folds.count > 1;
  if (folds.are_whole_runs)
    return;
  folds.count = 2;
  for (const auto group : groups_of(kernel.timings, same_cell_and_variant))
    for (std::size_t at = 0; at < group.size(); ++at)
      folds.by_row[group[at].row] = 2 * at < group.size() ? 0 : 1;
}

} // namespace apollo::tune
