// Gathers samples in bounded memory. Not thread-safe.
#pragma once

#include "session/tunable.hpp"
#include "store/sample_table.hpp"
#include "tuning/feature_splits.hpp"

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

namespace apollo::runtime {

inline constexpr std::size_t most_rows_when_recording = 200'000;
inline constexpr std::size_t most_rows_when_tuning = 20'000;

class Recorder {
public:
  Recorder(SampleRun run, std::size_t most_rows);

  void add(const Tunable &tunable, std::size_t alternative,
           const LaunchFeatures &run, double seconds, std::uint64_t launches,
           const FeatureViews &features);
  const SampleTable &table() const { return samples; }
  /// Leaves it with no rows, but its clock runs on.
  SampleTable take();

private:
  SampleTable samples;
  std::size_t thin_at;
  std::string scratch;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
};

} // namespace apollo::runtime
