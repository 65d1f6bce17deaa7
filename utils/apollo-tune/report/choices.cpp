#include "report/choices.hpp"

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
                              const Timings &timings,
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

/// Adds up the choices of one kind.
class ChoiceCounter {
public:
  void add(const ChosenLaunches &event, std::uint32_t run,
           std::optional<double> chosen_seconds,
           std::optional<double> default_seconds) {
    events.push_back(event);
    runs.insert(run);
    choices.launches[*event.variant] += event.launches;
    choices.saving.launches += event.launches;
    choices.seconds += event.launches * chosen_seconds.value_or(0);
    if (chosen_seconds && default_seconds)
      choices.saving += {0, event.launches, event.launches * *default_seconds,
                         event.launches * *chosen_seconds};
  }

  std::optional<Choices> finish() {
    if (events.empty())
      return std::nullopt;
    choices.runs = runs.size();
    choices.timeline = make_timeline(events);
    return std::move(choices);
  }

private:
  Choices choices;
  std::vector<ChosenLaunches> events;
  std::set<std::uint32_t> runs;
};

} // namespace

double typical_seconds(std::vector<double> nanoseconds) {
  return std::max(1.0, typical_time(std::move(nanoseconds)).nanoseconds) * 1e-9;
}

void find_choices(const SampleTable &table, const Kernel &kernel,
                  const Timings &timings, KernelFindings &findings) {
  const std::string &default_variant = kernel.subject.default_variant;
  ChoiceCounter tuned;
  ChoiceCounter predicted;
  for (Stratum &stratum :
       stratify(table, kernel, timings, findings.shown.tree)) {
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
                                 timing->launches};
      (was_tuned ? tuned : predicted)
          .add(event, timing->run, seconds[chosen], baseline);
    }
  }
  findings.tuned = tuned.finish();
  findings.predicted = predicted.finish();
}

} // namespace apollo::tune
