// What the general tree learns from: the cells of every kernel, side by side.
#pragma once

#include "store/model.hpp"
#include "train/dataset.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace apollo::tune {

struct Example {
  std::uint32_t row = 0;       ///< A sample that has its features.
  std::size_t kernel = 0;      ///< Index into Examples::kernel_ids.
  std::size_t variant_set = 0; ///< Index into Examples::variant_sets.
  double weight = 0;           ///< Those of one kernel id add up to one.
  /// For each variant of its set, the time over the least, less one.
  std::vector<double> regrets;
};

struct Examples {
  /// Kernel ids, sorted. Two bodies of one kernel are too alike to test each
  /// other.
  std::vector<std::string> kernel_ids;
  std::vector<std::string> variants; ///< Sorted.
  /// The sets of variants that launches had to choose from, each sorted.
  std::vector<std::vector<std::size_t>> variant_sets;
  std::vector<Example> items;
};

/// From the kernels that have instruction features and a choice.
Examples collect_examples(const Dataset &dataset);

/// Sums over some examples, from which their best ranking follows.
class Regrets {
public:
  explicit Regrets(const Examples &examples);

  void add(const Example &example, double sign = 1);

  /// The weighted regret if each example takes the first variant of ranking()
  /// that is in its set.
  double loss() const;
  std::vector<runtime::RankedVariant> ranking() const;

  /// Grows as the examples' regrets become more alike. Unlike the loss, it
  /// rewards a split that only prepares the next.
  double purity() const;

private:
  struct Sum {
    double weight = 0;
    double regret = 0;
    double bounded = 0;
  };
  /// By variant set.
  using Picks = std::vector<std::optional<std::size_t>>;

  const Sum &sum_of(std::size_t variant, std::size_t set) const;
  /// Over those that have no choice yet.
  Sum over_sets(std::size_t variant, const Picks &choices) const;
  std::optional<std::size_t> next_choice(const Picks &choices) const;
  Picks choose() const;

  const Examples *examples;
  std::vector<Sum> sums; ///< By variant, then variant set.
};

} // namespace apollo::tune
