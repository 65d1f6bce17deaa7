// What was or would be chosen for a kernel's launches, and what that saves.
#include "report/analysis.hpp"
#include "train/costs.hpp"
#include "train/features.hpp"

#include <algorithm>
#include <set>

namespace apollo::tune {
namespace {

/// One sample may be a cold first launch, which would inflate the saving.
constexpr std::size_t fewest_default_samples = 2;
constexpr double shortest_timeline_seconds = 1e-3;
constexpr unsigned timeline_slices = 40;

/// Launches that are alike: those of one cell that reach one leaf. Where a
/// feature matters, times from other leaves would be of different work.
struct Stratum {
  runtime::Decision leaf;
  std::map<std::string, std::vector<double>> times;
  std::vector<const Timing *> members;
};

struct ChosenLaunches {
  double second;
  unsigned size_class;
  const char *variant;
  double launches;
  std::uint32_t run;
};

/// A recording tries each legal variant, and the runtime takes the first that
/// is legal. One of a single variant was forced, and says nothing of the rest.
const char *first_legal(const runtime::Decision &decision,
                        const std::set<std::string> &measured) {
  if (measured.size() > 1)
    for (const runtime::Choice &choice : decision)
      if (measured.count(choice.variant) != 0)
        return choice.variant;
  return decision.begin()->variant;
}

Timeline make_timeline(const std::vector<ChosenLaunches> &events,
                       const KernelFindings &kernel) {
  const auto [first, last] = std::minmax_element(
      events.begin(), events.end(),
      [](const auto &a, const auto &b) { return a.second < b.second; });
  // Wide enough for labels of three digits to differ.
  const double span = std::max({last->second - first->second, last->second / 10,
                                shortest_timeline_seconds});
  const double start = first->second < span / 10 ? 0 : first->second;
  Timeline timeline{start, first->second + span, {}};
  const double slice_seconds = (timeline.last_second - start) / timeline_slices;
  std::map<std::pair<unsigned, unsigned>, LaunchesByVariant> cells;
  for (const ChosenLaunches &event : events) {
    const auto slice =
        static_cast<unsigned>((event.second - start) / slice_seconds);
    cells[{std::min(slice, timeline_slices - 1), event.size_class}]
         [event.variant] += event.launches;
  }
  for (const auto &[cell, launches] : cells)
    timeline.by_variant[largest_first(launches).front().first].emplace_back(
        start + ((cell.first + 0.5) * slice_seconds),
        kernel.sizes.at(cell.second).typical);
  return timeline;
}

void count_launches(Choices &choices, const ChosenLaunches &event,
                    std::optional<double> chosen_seconds,
                    std::optional<double> default_seconds) {
  choices.runs.insert(event.run);
  choices.by_variant[event.variant] += event.launches;
  choices.launches += event.launches;
  choices.seconds += event.launches * chosen_seconds.value_or(0);
  if (chosen_seconds && default_seconds) {
    choices.compared += event.launches;
    choices.default_seconds += event.launches * *default_seconds;
    choices.chosen_seconds += event.launches * *chosen_seconds;
  }
}

} // namespace

double typical_seconds(std::vector<double> nanoseconds) {
  return std::max(1.0, typical_time(std::move(nanoseconds)).nanoseconds) * 1e-9;
}

void find_choices(const SampleTable &table, const Kernel &kernel,
                  Group<const Timing> timings, KernelFindings &findings,
                  std::map<ChoiceKind, Choices> &totals) {
  std::optional<SampleDecider> decider;
  if (findings.tree != nullptr)
    decider.emplace(table, *findings.tree);
  std::set<std::string> measured;
  std::map<std::pair<std::uint32_t, const runtime::Choice *>, Stratum> strata;
  for (const Timing &timing : timings) {
    const auto leaf =
        decider ? decider->decide(timing.row) : runtime::Decision{};
    Stratum &stratum = strata[{timing.cell, leaf.choices}];
    stratum.leaf = leaf;
    stratum.times[kernel.variants[timing.variant]].push_back(
        timing.nanoseconds);
    stratum.members.push_back(&timing);
    measured.insert(kernel.variants[timing.variant]);
  }

  const std::string &default_variant = kernel.subject.default_variant;
  std::map<ChoiceKind, std::vector<ChosenLaunches>> events;
  for (auto &[key, stratum] : strata) {
    const char *predicted =
        decider ? first_legal(stratum.leaf, measured) : default_variant.c_str();
    const bool has_baseline =
        stratum.times.count(default_variant) != 0 &&
        stratum.times[default_variant].size() >= fewest_default_samples;
    std::map<std::string, std::optional<double>> seconds;
    for (auto &[variant, times] : stratum.times)
      seconds[variant] = typical_seconds(times);
    const auto baseline =
        has_baseline ? seconds[default_variant] : std::nullopt;

    for (const Timing *timing : stratum.members) {
      const runtime::Sample &sample = table.samples()[timing->row];
      const bool was_tuned = table.runs()[sample.run].mode == "tune";
      const char *chosen =
          was_tuned ? kernel.variants[timing->variant].c_str() : predicted;
      const ChosenLaunches event{static_cast<double>(sample.elapsed_ns) * 1e-9,
                                 kernel.cells[timing->cell].size_class, chosen,
                                 timing->launches, timing->run};
      const auto kind = was_tuned ? ChoiceKind::tuned : ChoiceKind::predicted;
      events[kind].push_back(event);
      for (Choices *choices : {&findings.choices[kind], &totals[kind]})
        count_launches(*choices, event, seconds[chosen], baseline);
    }
  }
  for (auto &[kind, choices] : findings.choices) {
    choices.timeline = make_timeline(events[kind], findings);
    findings.seconds += choices.seconds;
  }
}

} // namespace apollo::tune
