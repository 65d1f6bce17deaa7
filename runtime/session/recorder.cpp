#include "session/recorder.hpp"

#include "session/features.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::runtime {

Recorder::Recorder(SampleRun run, std::size_t most_rows) : thin_at(most_rows) {
  samples.add_run(std::move(run));
}

void Recorder::add(const Tunable &tunable, std::size_t alternative,
                   const LaunchFeatures &run, double seconds,
                   std::uint64_t launches, const FeatureViews &features) {
  if (samples.size() >= thin_at) {
    samples.thin(thin_at * 2 / 3);
    // Each kernel, size class and variant keeps a row, however many there are.
    thin_at = std::max(thin_at, samples.size() * 3 / 2);
  }
  const std::chrono::nanoseconds elapsed =
      std::chrono::steady_clock::now() - start;
  samples.append(
      {0, samples.add_subject(tunable.subject),
       samples.intern(tunable.alternatives[alternative].name), run.size,
       static_cast<std::uint64_t>(std::max(std::round(1e9 * seconds), 1.0)),
       launches, static_cast<std::uint64_t>(elapsed.count())});

  for (const auto &[column, value] : tunable.constant_features)
    samples.set(column, view_of(value));
  samples.set("stride", {run.stride});
  samples.set("num_segments", {run.num_segments});
  for (std::size_t slot = 0; slot < features.size(); ++slot)
    samples.set(
        scratch.assign(features[slot].text != nullptr ? "text." : "app.")
            .append(feature_name(slot)),
        features[slot]);
}

SampleTable Recorder::take() {
  SampleTable taken = std::exchange(samples, {});
  samples.add_run(taken.runs().front());
  return taken;
}

} // namespace apollo::runtime
