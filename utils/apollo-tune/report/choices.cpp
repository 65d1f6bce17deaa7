// What was or would be chosen for a kernel's launches, and what that saves.
#include "report/analysis.hpp"
#include "train/features.hpp"
#include "train/statistics.hpp"

#include <algorithm>
#include <set>

namespace apollo::tune {
namespace {

/// One sample may be a cold first launch, which would inflate the saving.
constexpr std::size_t fewest_default_samples = 2;
constexpr double shortest_timeline_seconds = 1e-3;

/// Launches that are alike: those of one cell that reach one leaf. Where a
/// feature matters, times from other leaves would be of different work.
struct Stratum {
  std::string predicted;
  std::map<std::string, std::vector<double>> times;
  std::vector<const Timing *> members;
};

struct ChosenLaunches {
  double second;
  unsigned size_class;
  const std::string *variant;
  double launches;
  std::uint32_t run;
};

/// A recording tries each legal variant, and the runtime takes the first that
/// is legal. One of a single variant was forced, and says nothing of the rest.
std::string first_legal(const runtime::Decision &decision,
                        const std::set<std::string> &measured) {
  if (measured.size() > 1)
    for (const runtime::Choice &choice : decision)
      if (measured.count(choice.variant) != 0)
        return choice.variant;
  return decision.begin()->variant;
}

std::vector<Stratum> stratify(const SampleTable &table, const Kernel &kernel,
                              Group<const Timing> timings,
                              const runtime::Tree *tree) {
  std::set<std::string> measured;
  for (const Timing &timing : timings)
    measured.insert(kernel.variants[timing.variant]);
  std::optional<SampleDecider> decider;
  if (tree != nullptr)
    decider.emplace(table, *tree);

  std::vector<Stratum> strata;
  std::map<std::pair<std::uint32_t, const runtime::Choice *>, std::size_t>
      indices;
  for (const Timing &timing : timings) {
    const runtime::Decision leaf =
        decider ? decider->decide(timing.row) : runtime::Decision{};
    const auto [index, is_new] =
        indices.try_emplace({timing.cell, leaf.choices}, strata.size());
    if (is_new)
      strata.emplace_back().predicted = decider
                                            ? first_legal(leaf, measured)
                                            : kernel.subject.default_variant;
    Stratum &stratum = strata[index->second];
    stratum.times[kernel.variants[timing.variant]].push_back(
        timing.nanoseconds);
    stratum.members.push_back(&timing);
  }
  return strata;
}

Timeline make_timeline(const std::vector<ChosenLaunches> &events) {
  const auto [first, last] = std::minmax_element(
      events.begin(), events.end(),
      [](const auto &a, const auto &b) { return a.second < b.second; });
  // Wide enough for labels of three digits to differ.
  const double span = std::max({last->second - first->second, last->second / 10,
                                shortest_timeline_seconds});
  const double start = first->second < span / 10 ? 0 : first->second;
  Timeline timeline{start, first->second + span, {}};
  std::map<std::pair<unsigned, unsigned>, LaunchesByVariant> cells;
  for (const ChosenLaunches &event : events) {
    const auto slice = static_cast<unsigned>((event.second - start) /
                                             (timeline.last_second - start) *
                                             Timeline::slices);
    cells[{std::min(slice, Timeline::slices - 1), event.size_class}]
         [*event.variant] += event.launches;
  }
  for (const auto &[cell, launches] : cells)
    timeline.variants.emplace(cell, largest_first(launches).front().first);
  return timeline;
}

void count_launches(Choices &choices, const ChosenLaunches &event,
                    std::optional<double> chosen_seconds,
                    std::optional<double> default_seconds) {
  choices.runs.insert(event.run);
  choices.launches[*event.variant] += event.launches;
  choices.saving.launches += event.launches;
  choices.seconds += event.launches * chosen_seconds.value_or(0);
  if (chosen_seconds && default_seconds) {
    choices.saving.compared += event.launches;
    choices.saving.default_seconds += event.launches * *default_seconds;
    choices.saving.chosen_seconds += event.launches * *chosen_seconds;
  }
}

} // namespace

double typical_seconds(std::vector<double> nanoseconds) {
  return std::max(1.0, typical_time(std::move(nanoseconds)).nanoseconds) * 1e-9;
}

void find_choices(const SampleTable &table, const Kernel &kernel,
                  Group<const Timing> timings, KernelFindings &findings) {
  const std::string &default_variant = kernel.subject.default_variant;
  std::map<ChoiceKind, std::vector<ChosenLaunches>> events;
  // The events point into these.
  std::vector<Stratum> strata = stratify(table, kernel, timings, findings.tree);
  for (Stratum &stratum : strata) {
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
      const std::string &chosen =
          was_tuned ? kernel.variants[timing->variant] : stratum.predicted;
      const ChosenLaunches event{static_cast<double>(sample.elapsed_ns) * 1e-9,
                                 kernel.cells[timing->cell].size_class, &chosen,
                                 timing->launches, timing->run};
      const auto kind = was_tuned ? ChoiceKind::tuned : ChoiceKind::predicted;
      events[kind].push_back(event);
      count_launches(findings.choices[kind], event, seconds[chosen], baseline);
    }
  }
  for (auto &[kind, choices] : findings.choices) {
    choices.timeline = make_timeline(events[kind]);
    findings.seconds += choices.seconds;
  }
}

} // namespace apollo::tune
