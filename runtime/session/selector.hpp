// Picks among alternatives as APOLLO_MODE says: by races, by a search, by turns
// or by a model. It takes care of features, samples and history. Thread-safe,
// and holds no lock between calls.
//
//   const Pick pick = selector.pick(features);
//   run(pick.alternative);
//   if (pick.unmeasured == 0)
//     selector.record(pick, features, seconds);
#pragma once

#include "session/advisor.hpp"
#include "session/size_searches.hpp"
#include "tuning/history.hpp"
#include "tuning/online_tuner.hpp"
#include "tuning/round_robin.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

namespace apollo::runtime {

struct Pick : Step {
  /// If not zero, the unmeasured runs hold only while feature_version() is
  /// this.
  std::uint32_t features = 0;

  // For record().
  OnlineTuner *tuner = nullptr;
  std::size_t leaf = 0;
};

class Selector {
public:
  explicit Selector(Tunable tunable);
  /// Hands what it has learnt to the history.
  ~Selector();

  const Tunable &tunable() const { return what; }
  bool learns() const { return is_learning; }

  /// Later runs of the same size class may use the pick's `unmeasured` ones.
  Pick pick(const LaunchFeatures &run);
  void record(const Pick &pick, const LaunchFeatures &run, double seconds);

  /// If the pick is a trial, the seconds that it must beat.
  std::optional<double> seconds_to_beat(const Pick &pick,
                                        const LaunchFeatures &run) const;
  /// For a trial that cannot win, of these alternatives. Pick again after it.
  void rule_out(const Pick &pick, const LaunchFeatures &run,
                const std::vector<std::size_t> &alternatives);

  /// The alternative cannot run at this size, or else at any. One must remain.
  void withdraw(std::size_t alternative, std::optional<std::uint64_t> size);

  /// What its races have found.
  FindingsByClass findings() const;
  /// Nothing while it has none at this size.
  std::optional<std::size_t> winner(std::uint64_t size);
  /// Of the attributes, if it has made a factorial search at this size.
  NamedShares shares(std::uint64_t size);
  /// Hands the findings to the history.
  void remember() const;
  /// Takes up what other ranks have added to the history.
  void reload_history();

private:
  Pick follow_model(const LaunchFeatures &run);
  Pick learn(const LaunchFeatures &run);
  OnlineTuner &tuner_for(const Advice *advice);
  void start_from_history(SizeTuner &sizes) const;
  void start_class(SizeTuner &sizes, std::uint64_t size,
                   const Advice *advice) const;

  const Tunable what;
  mutable std::mutex mutex;
  std::vector<bool> withdrawn;
  std::optional<Advisor> advisor;
  History history;
  std::optional<RoundRobin> round_robin;
  std::optional<SizeSearches> searches;
  std::optional<std::size_t> fixed;
  bool is_learning = false;
  bool has_own_tree = false;
  /// One, and another for each leaf of the model that depends on features.
  std::map<const Advice *, OnlineTuner> tuners;
  /// Unmeasured runs since the last sample, by size class and alternative.
  std::map<std::pair<unsigned, std::size_t>, std::uint64_t> unsampled;
  FeatureViews features;
};

} // namespace apollo::runtime
