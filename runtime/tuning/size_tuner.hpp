// Learns which alternative is fastest at which problem size: one race for
// each size class, each informed by the others. Not thread-safe.
#pragma once

#include "tuning/step.hpp"
#include "tuning/trial_budget.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace apollo::runtime {

/// What is known about one size class.
struct Finding {
  struct Entry {
    std::size_t alternative;
    double ratio; ///< Its cost over the winner's.
    unsigned trials;
  };

  std::uint64_t smallest = 0;
  std::uint64_t largest = 0;
  std::size_t winner = 0;
  /// Of the winner. Zero if it has not been measured.
  double seconds_per_item = 0;
  std::vector<Entry> others;
};

using FindingsByClass = std::map<unsigned, Finding>;

class SizeTuner {
public:
  /// `seconds_per_item` is a guess at the work's own seconds for one item.
  SizeTuner(std::vector<CostModel> models, double seconds_per_item);

  /// A run that takes longer than `longest_granted` is granted by itself.
  Step next(std::uint64_t size, double longest_granted = HUGE_VAL);
  void record(std::uint64_t size, std::size_t alternative, double seconds);

  /// Starts a class that has not been met from what a model or a history says.
  void start_from(const Finding &finding);
  /// Takes what others have found about alternatives that it has not tried in
  /// that class. A class that has never run is dropped, to be started anew.
  void merge(const Finding &finding);
  /// What was measured may no longer hold.
  void invalidate();

  /// The alternative cannot run at this size, or else at any. One must remain.
  void withdraw(std::size_t alternative,
                std::optional<std::uint64_t> size = {});
  /// It cannot win at this size, for the time being.
  void rule_out(std::size_t alternative, std::uint64_t size) {
    class_of(size).trials.rule_out(alternative);
  }

  /// Nothing if its class has not been met.
  std::optional<std::size_t> leader(std::uint64_t size) const;
  double expected_seconds(std::uint64_t size) const;
  /// What was measured here.
  FindingsByClass findings() const;

private:
  struct SizeClass {
    Trials trials;
    /// The size to which the trials' costs are scaled.
    double items;
    double seconds_per_item;
    double least_per_item = seconds_per_item;
    std::uint64_t runs = 0;
    std::uint64_t smallest = 0;
    std::uint64_t largest = 0;
    std::vector<Correction> corrections = {};
    /// What was only assumed is no finding.
    std::vector<unsigned> trial_counts = {};
    std::uint32_t unmeasured = 0;
    double review_at = 0;
    /// Divides the time that it spends on learning.
    double thrift = 1;
  };

  SizeClass &class_of(std::uint64_t size);
  SizeClass &add_class(std::uint64_t size, std::size_t leader,
                       double seconds_per_item);
  double per_item_near(std::uint64_t size) const;
  Estimates estimates_at(std::uint64_t size, double seconds_per_item) const;
  void retry_faster_models(std::size_t tried, SizeClass &sizes) const;
  void review(SizeClass &sizes, std::uint64_t size);
  std::uint32_t runs_until_next_sample(const SizeClass &sizes);
  void withdraw_from(SizeClass &sizes, std::size_t alternative);

  std::vector<CostModel> models;
  double guessed_per_item;
  std::vector<bool> withdrawn;
  TrialBudget budget;
  std::map<unsigned, SizeClass> classes;
  double jitter = 0;
};

} // namespace apollo::runtime
