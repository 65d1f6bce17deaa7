#include "train/normalisation.hpp"

#include "train/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace apollo::tune {
namespace {

/// The timings of one variant in one cell.
struct TimingGroup {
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
  for_each_group(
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
double growth_at(const TimingGroup &below, const TimingGroup &here,
                 const TimingGroup &above) {
  if (&below == &above)
    return 1;
  const double per_index =
      (above.nanoseconds - below.nanoseconds) / (above.size - below.size);
  // Sizes 0 and 1 share a class, so the divisor is never zero.
  return std::clamp(per_index * here.size / here.nanoseconds, 0.0, 1.25);
}

void normalise_sizes(const SampleTable &table, Kernel &kernel) {
  std::vector<std::vector<TimingGroup>> by_variant(kernel.variants.size());
  for_each_group(
      kernel.timings, same_cell_and_variant, [&](auto first, auto last) {
        std::vector<double> sizes;
        for (auto timing = first; timing != last; ++timing)
          sizes.push_back(size_of(table, *timing));
        by_variant[first->variant].push_back(
            {first, last, median(sizes), median(times_of(first, last))});
      });

  const auto cell_of = [&](const TimingGroup &group) -> const Cell & {
    return kernel.cells[group.first->cell];
  };
  const auto normalise_kind = [&](auto first, auto last) {
    for (auto here = first; here != last; ++here) {
      const double growth = growth_at(here == first ? *here : here[-1], *here,
                                      here + 1 == last ? *here : here[1]);
      const double size = cell_of(*here).num_indices;
      for (auto timing = here->first; timing != here->last; ++timing)
        timing->nanoseconds *= std::pow(size / size_of(table, *timing), growth);
    }
  };
  for (std::vector<TimingGroup> &groups : by_variant)
    for_each_group(
        groups,
        [&](const TimingGroup &a, const TimingGroup &b) {
          return cell_of(a).is_same_kind(cell_of(b));
        },
        normalise_kind);
}

bool same_run_cell_and_variant(const Timing &a, const Timing &b) {
  return same_cell_and_variant(a, b) && a.run == b.run;
}

/// A cold launch recurs in every run, so it would pass for a real effect.
void replace_cold_launches(Timings &timings) {
  for_each_group(timings, same_run_cell_and_variant, [](auto first, auto last) {
    if (last - first > 1 && first->nanoseconds > 3 * first[1].nanoseconds)
      first->nanoseconds = first[1].nanoseconds;
  });
}

/// The time of one variant in one cell and run.
struct RunTime {
  const Timing *first;
  double log_time;
};

/// Unlike median(), this treats two values alike.
double midpoint(std::vector<double> &values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Leaves out runs of one variant: there a slow run cannot be told from a slow
/// variant.
std::vector<RunTime> comparable_run_times(const Timings &timings) {
  std::vector<RunTime> run_times;
  std::map<std::uint32_t, std::set<std::uint32_t>> variants;
  for_each_group(
      timings, same_run_cell_and_variant, [&](auto first, auto last) {
        run_times.push_back({&*first, std::log(median(times_of(first, last)))});
        variants[first->run].insert(first->variant);
      });
  return filtered(run_times, [&](const RunTime &time) {
    return variants[time.first->run].size() > 1;
  });
}

/// Tukey's median polish, of runs against cells and variants.
void normalise_runs(Timings &timings) {
  const std::vector<RunTime> run_times = comparable_run_times(timings);
  std::map<std::uint32_t, double> log_slowness;
  for (int pass = 0; pass < 3; ++pass) {
    std::map<std::uint32_t, std::vector<double>> excesses;
    std::vector<double> normalised;
    for_each_group(
        run_times,
        [](const RunTime &a, const RunTime &b) {
          return same_cell_and_variant(*a.first, *b.first);
        },
        [&](auto first, auto last) {
          if (last - first < 2)
            return;
          normalised.clear();
          for (auto time = first; time != last; ++time)
            normalised.push_back(time->log_time -
                                 log_slowness[time->first->run]);
          const double usual = midpoint(normalised);
          for (auto time = first; time != last; ++time)
            excesses[time->first->run].push_back(time->log_time - usual);
        });
    for (auto &[run, excess] : excesses)
      log_slowness[run] = excess.size() > 1 ? midpoint(excess) : 0;
  }
  for (Timing &timing : timings)
    timing.nanoseconds *= std::exp(-log_slowness[timing.run]);
}

} // namespace

void normalise_times(const SampleTable &table, Kernel &kernel) {
  // A coarse clock reads zero.
  for (Timing &timing : kernel.timings)
    timing.nanoseconds = std::max(timing.nanoseconds, 1.0);
  set_cell_sizes(table, kernel);
  normalise_sizes(table, kernel);
  replace_cold_launches(kernel.timings);
  normalise_runs(kernel.timings);
}

} // namespace apollo::tune
