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
  std::uint32_t row = 0;  ///< A sample that has its features.
  std::size_t family = 0; ///< Index into Examples::families.
  std::size_t menu = 0;   ///< Index into Examples::menus.
  double weight = 0;      ///< A family's add up to one.
  /// For each variant of its menu, the time over the least, less one.
  std::vector<double> regrets;
};

struct Examples {
  /// Kernel ids, sorted. Two bodies of one kernel are too alike to test each
  /// other.
  std::vector<std::string> families;
  std::vector<std::string> variants; ///< Sorted.
  /// The sets of variants that launches had to choose from, each sorted.
  std::vector<std::vector<std::size_t>> menus;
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
  /// that is on its menu.
  double loss() const;
  std::vector<runtime::RankedVariant> ranking() const;

  /// Grows as the examples' regrets become more alike. Unlike the loss, it
  /// rewards a split that only prepares the next.
  double likeness() const;

private:
  struct Sum {
    double weight = 0;
    double regret = 0;
    double bounded = 0;
  };
  /// By menu.
  using Picks = std::vector<std::optional<std::size_t>>;

  const Sum &sum_of(std::size_t variant, std::size_t menu) const;
  /// Over those that have no choice yet.
  Sum over_menus(std::size_t variant, const Picks &choices) const;
  std::optional<std::size_t> next_choice(const Picks &choices) const;
  Picks choose() const;

  const Examples *examples;
  std::vector<Sum> sums; ///< By variant, then menu.
};

} // namespace apollo::tune
