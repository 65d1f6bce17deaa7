#include "check/results/coverage.hpp"

#include "check/common/verdicts.hpp"
#include "support/immortal.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>

namespace apollo::runtime {
namespace {

struct KernelCoverage {
  std::uint64_t launches = 0;
  /// By the octave of the trip count.
  std::map<unsigned, std::uint64_t> launches_of_size;
  std::uint64_t compared = 0;
  std::string obstacle;
  std::set<std::string> left_out;
};

struct Coverage {
  std::mutex mutex;
  std::map<const KernelTuning *, KernelCoverage> kernels;
  std::vector<const KernelTuning *> in_launch_order;
  pid_t process = getpid();
};

template <class Change> auto update(const KernelTuning &kernel, Change change) {
  auto &coverage = immortal<Coverage>();
  const std::lock_guard lock(coverage.mutex);
  const auto [entry, is_new] = coverage.kernels.try_emplace(&kernel);
  if (is_new)
    coverage.in_launch_order.push_back(&kernel);
  return change(entry->second);
}

std::string gaps_of(const KernelTuning &kernel, const KernelCoverage &record) {
  const std::string name =
      kernel.subject.location + " in " + kernel.subject.func + ": ";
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

void print_coverage(int /*status*/, void * /*argument*/) {
  auto &coverage = immortal<Coverage>();
  // A child of fork has inherited the counts.
  if (getpid() != coverage.process)
    return;
  const std::lock_guard lock(coverage.mutex);
  std::uint64_t launches = 0;
  std::uint64_t kernels = 0;
  std::string gaps;
  for (const KernelTuning *kernel : coverage.in_launch_order) {
    const KernelCoverage &record = coverage.kernels.at(kernel);
    launches += record.compared;
    kernels += record.compared != 0 ? 1 : 0;
    gaps += gaps_of(*kernel, record);
  }

  std::string text = "apollo: checked the results of " +
                     counted(launches, "launch", "launches") + " of " +
                     std::to_string(kernels) + " of " +
                     counted(coverage.kernels.size(), "kernel", "kernels");
  if (const auto rank = launched_rank().in_job)
    text += ", on rank " + std::to_string(*rank);
  std::fputs((text + "\n" + gaps).c_str(), stderr);
  if (launches == 0)
    warn("no results were checked");
}

} // namespace

/// The first, second, fourth and so on: early data is often too regular to show
/// a fault, and a small launch too short.
std::uint64_t sample_launch(const KernelTuning &kernel, std::uint64_t trips) {
  return update(kernel, [&](KernelCoverage &record) {
    ++record.launches;
    const std::uint64_t count =
        ++record.launches_of_size[detail::size_class(trips) / 2];
    return (count & (count - 1)) == 0 ? record.launches : 0;
  });
}

void note_compared(const KernelTuning &kernel) {
  update(kernel, [](KernelCoverage &record) { ++record.compared; });
}

void note_not_compared(const KernelTuning &kernel, const std::string &reason) {
  update(kernel, [&](KernelCoverage &record) { record.obstacle = reason; });
}

void note_left_out(const KernelTuning &kernel, const std::string &what) {
  update(kernel, [&](KernelCoverage &record) { record.left_out.insert(what); });
}

void summarise_results_at_exit() {
  immortal<Coverage>();
  // Registered before main, it runs after all destructors and their kernels.
  on_exit(print_coverage, nullptr);
}

} // namespace apollo::runtime
