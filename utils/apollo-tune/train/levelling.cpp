#include "train/levelling.hpp"

#include "train/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace apollo::tune {
namespace {

/// The timings of one variant in one cell.
struct Stretch {
  Timings::iterator first;
  Timings::iterator last;
  double size = 0;
  double nanoseconds = 0;
};

double size_of(const SampleTable &table, const Timing &timing) {
  return std::max(1.0,
                  static_cast<double>(table.samples()[timing.row].num_indices));
}

void set_cell_sizes(const SampleTable &table, Kernel &kernel) {
  for_each_stretch(
      kernel.timings,
      [](const Timing &a, const Timing &b) { return a.cell == b.cell; },
      [&](auto first, auto last) {
        const double base = size_of(table, *first);
        double sum = 0;
        for (auto timing = first; timing != last; ++timing)
          sum += std::log(size_of(table, *timing) / base);
        kernel.cells[first->cell].num_indices =
            base * std::exp(sum / static_cast<double>(last - first));
      });
}

/// The power of the size that the time grows with: 0 where a launch is all
/// overhead, 1 where it is all work, and more at the edge of a cache.
double growth_at(const Stretch &below, const Stretch &here,
                 const Stretch &above) {
  if (&below == &above)
    return 1;
  const double per_index =
      (above.nanoseconds - below.nanoseconds) / (above.size - below.size);
  // Sizes 0 and 1 share a class, so the divisor is never zero.
  return std::clamp(per_index * here.size / here.nanoseconds, 0.0, 1.25);
}

void level_sizes(const SampleTable &table, Kernel &kernel) {
  std::vector<std::vector<Stretch>> by_variant(kernel.variants.size());
  std::vector<double> sizes;
  std::vector<double> times;
  for_each_stretch(kernel.timings, same_cell_and_variant,
                   [&](auto first, auto last) {
                     sizes.clear();
                     times.clear();
                     for (auto timing = first; timing != last; ++timing) {
                       sizes.push_back(size_of(table, *timing));
                       times.push_back(timing->nanoseconds);
                     }
                     by_variant[first->variant].push_back(
                         {first, last, median(sizes), median(times)});
                   });

  const auto cell_of = [&](const Stretch &stretch) -> const Cell & {
    return kernel.cells[stretch.first->cell];
  };
  const auto level_situation = [&](auto first, auto last) {
    for (auto here = first; here != last; ++here) {
      const double growth = growth_at(here == first ? *here : here[-1], *here,
                                      here + 1 == last ? *here : here[1]);
      const double size = cell_of(*here).num_indices;
      for (auto timing = here->first; timing != here->last; ++timing)
        timing->nanoseconds *= std::pow(size / size_of(table, *timing), growth);
    }
  };
  for (std::vector<Stretch> &stretches : by_variant)
    for_each_stretch(
        stretches,
        [&](const Stretch &a, const Stretch &b) {
          return cell_of(a).shares_situation(cell_of(b));
        },
        level_situation);
}

void level_runs(Timings &timings) {
  struct Pace {
    std::vector<double> ratios;
    std::uint32_t variant = 0;
    bool has_several_variants = false;
    double slowness = 1;
  };
  std::map<std::uint32_t, Pace> runs;
  std::vector<double> times;
  for_each_stretch(timings, same_cell_and_variant, [&](auto first, auto last) {
    if (first->run == last[-1].run)
      return;
    times.clear();
    for (auto timing = first; timing != last; ++timing)
      times.push_back(timing->nanoseconds);
    const double usual = typical_time(times).nanoseconds;
    for (auto timing = first; timing != last; ++timing) {
      Pace &pace = runs[timing->run];
      pace.has_several_variants |=
          !pace.ratios.empty() && pace.variant != timing->variant;
      pace.variant = timing->variant;
      pace.ratios.push_back(timing->nanoseconds / usual);
    }
  });

  // A slow run of one variant cannot be told from a slow variant.
  constexpr std::size_t fewest_samples = 12;
  for (auto &[run, pace] : runs)
    if (pace.has_several_variants && pace.ratios.size() >= fewest_samples)
      pace.slowness = median(pace.ratios);
  for (Timing &timing : timings)
    timing.nanoseconds /= runs[timing.run].slowness;
}

} // namespace

void level_times(const SampleTable &table, Kernel &kernel) {
  // A coarse clock reads zero.
  for (Timing &timing : kernel.timings)
    timing.nanoseconds = std::max(timing.nanoseconds, 1.0);
  set_cell_sizes(table, kernel);
  level_sizes(table, kernel);
  // The first pass judges each run against a mixture of all.
  level_runs(kernel.timings);
  level_runs(kernel.timings);
}

} // namespace apollo::tune
