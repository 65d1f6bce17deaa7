#include "check/results/coverage.hpp"

#include "check/common/summary.hpp"
#include "support/launcher.hpp"

#include <algorithm>
#include <cstdio>
#include <set>

namespace apollo::runtime {
namespace {

struct KernelCoverage {
  std::string name;
  std::uint64_t launches = 0;
  /// By the octave of the trip count.
  std::map<unsigned, std::uint64_t> launches_of_size;
  std::uint64_t compared = 0;
  std::string obstacle;
  std::set<std::string> left_out;
};

using Coverage = KernelRecords<KernelCoverage>;

std::string gaps_of(const KernelCoverage &record) {
  const std::string name = record.name + ": ";
  if (record.compared == 0)
    return "  not checked: " + name +
           (record.obstacle.empty() ? "the program ended during its check"
                                    : record.obstacle) +
           "\n";
  std::string lines;
  const auto add = [&](const std::string &what) {
    lines.append("  partly checked: ").append(name).append(what).append("\n");
  };
  if (!record.obstacle.empty())
    add("not in some launches: " + record.obstacle);
  std::for_each(record.left_out.begin(), record.left_out.end(), add);
  return lines;
}

} // namespace

void print_coverage(int /*exit_status*/) {
  CheckTotals totals;
  std::string gaps;
  Coverage::for_each([&](const KernelCoverage &record) {
    totals.add_kernel(record.compared);
    gaps += gaps_of(record);
  });
  std::string text = "apollo: checked the results of " + totals.text();
  if (const auto rank = launched_rank().in_job)
    text += ", on rank " + std::to_string(*rank);
  std::fputs((text + "\n" + gaps).c_str(), stderr);
  if (totals.launches == 0)
    warn("no results were checked");
}

/// The first, second, fourth and so on: early data is often too regular to show
/// a fault, and a small launch too short.
std::uint64_t sample_launch(const KernelTuning &kernel, std::uint64_t trips) {
  return Coverage::update(kernel, [&](KernelCoverage &record) {
    if (++record.launches == 1)
      record.name = name_of(kernel);
    const std::uint64_t count =
        ++record.launches_of_size[detail::size_class(trips) / 2];
    return (count & (count - 1)) == 0 ? record.launches : 0;
  });
}

void note_compared(const KernelTuning &kernel) {
  Coverage::update(kernel, [](KernelCoverage &record) { ++record.compared; });
}

void note_not_compared(const KernelTuning &kernel, const std::string &reason) {
  Coverage::update(kernel,
                   [&](KernelCoverage &record) { record.obstacle = reason; });
}

void note_left_out(const KernelTuning &kernel, const std::string &what) {
  Coverage::update(
      kernel, [&](KernelCoverage &record) { record.left_out.insert(what); });
}

} // namespace apollo::runtime
