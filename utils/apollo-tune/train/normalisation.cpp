// Takes out of the times what says nothing about variants.
#include "train/costs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace apollo::tune {
namespace {

/// The timings of one variant in one cell, and their medians.
struct TimingGroup {
  Group<Timing> timings;
  std::uint32_t cell;
  double size;
  double nanoseconds;
};

double size_of(const SampleTable &table, const Timing &timing) {
  return std::max(1.0,
                  static_cast<double>(table.samples()[timing.row].num_indices));
}

double median_time(Group<Timing> timings) {
  return lower_median(mapped(timings, &Timing::nanoseconds));
}

void set_cell_sizes(const SampleTable &table, Kernel &kernel) {
  for (const auto group : groups_of(kernel.timings, same_cell)) {
    const double base = size_of(table, group[0]);
    double sum = 0;
    for (const Timing &timing : group)
      sum += std::log(size_of(table, timing) / base);
    kernel.cells[group[0].cell].num_indices =
        base * std::exp(sum / static_cast<double>(group.size()));
  }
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
  const auto size = [&](const Timing &timing) {
    return size_of(table, timing);
  };
  for (const auto group : groups_of(kernel.timings, same_cell_and_variant))
    by_variant[group[0].variant].push_back({group, group[0].cell,
                                            lower_median(mapped(group, size)),
                                            median_time(group)});

  for (const std::vector<TimingGroup> &groups : by_variant)
    for (const auto kind : groups_of(groups, kernel.same_kind()))
      for (std::size_t at = 0; at < kind.size(); ++at) {
        const double growth =
            growth_at(kind[at > 0 ? at - 1 : at], kind[at],
                      kind[std::min(at + 1, kind.size() - 1)]);
        const double cell_size = kernel.cells[kind[at].cell].num_indices;
        for (Timing &timing : kind[at].timings)
          timing.nanoseconds *= std::pow(cell_size / size(timing), growth);
      }
}

bool same_run_cell_and_variant(const Timing &a, const Timing &b) {
  return same_cell_and_variant(a, b) && a.run == b.run;
}

/// A cold launch recurs in every run, so it would pass for a real effect.
void replace_cold_launches(Timings &timings) {
  for (const auto group : groups_of(timings, same_run_cell_and_variant))
    if (group.size() > 1 && group[0].nanoseconds > 3 * group[1].nanoseconds)
      group[0].nanoseconds = group[1].nanoseconds;
}

/// A timing for each variant, cell and run, with their median time. Leaves out
/// runs of one variant: there a slow run cannot be told from a slow variant.
Timings comparable_medians(Timings &timings) {
  Timings medians;
  std::map<std::uint32_t, std::set<std::uint32_t>> variants;
  for (const auto group : groups_of(timings, same_run_cell_and_variant)) {
    medians.emplace_back(group[0]).nanoseconds = median_time(group);
    variants[group[0].run].insert(group[0].variant);
  }
  return filtered(medians, [&](const Timing &timing) {
    return variants[timing.run].size() > 1;
  });
}

/// Tukey's median polish, of runs against cells and variants.
void normalise_runs(Timings &timings) {
  const Timings medians = comparable_medians(timings);
  std::map<std::uint32_t, double> log_slowness;
  for (int pass = 0; pass < 3; ++pass) {
    std::map<std::uint32_t, std::vector<double>> excesses;
    for (const auto runs : groups_of(medians, same_cell_and_variant)) {
      if (runs.size() < 2)
        continue;
      const double usual = median(mapped(runs, [&](const Timing &timing) {
        return std::log(timing.nanoseconds) - log_slowness[timing.run];
      }));
      for (const Timing &timing : runs)
        excesses[timing.run].push_back(std::log(timing.nanoseconds) - usual);
    }
    for (auto &[run, excess] : excesses)
      log_slowness[run] = excess.size() > 1 ? median(excess) : 0;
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
