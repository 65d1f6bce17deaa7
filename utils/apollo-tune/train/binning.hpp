// Sorts a feature's values into a few bins.
#pragma once

#include "train/dataset.hpp"
#include "train/trees.hpp"

#include <cmath>
#include <cstdint>
#include <vector>

namespace apollo::tune {

/// A test of a feature that the application or a segment supplies.
struct Split {
  const runtime::FeatureColumn *column = nullptr;
  /// Of a number: is it above `low`, and at most `high`?
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  /// Of a text: is it this one? None is, if this is `missing_text`.
  runtime::TextCode text = runtime::missing_text;
  bool missing_is_yes = false;

  bool holds_for(std::size_t row) const {
    if (column->is_text())
      return column->text(row) == runtime::missing_text
                 ? missing_is_yes
                 : column->text(row) == text;
    const double number = column->number(row);
    return std::isnan(number) ? missing_is_yes : number > low && number <= high;
  }
};

/// The bins from `first` up to `last`, with or without missing values.
struct BinRange {
  std::size_t first = 0;
  std::size_t last = 0;
  bool with_missing = false;
};

class Binning {
public:
  /// Numbers by quantile; the commonest texts each alone, and the rest as one.
  Binning(const SampleTable &table, const runtime::FeatureColumn &column,
          const Timings &timings);

  /// Missing values go in one more bin, which has this number.
  std::size_t size() const;
  std::size_t bin_of(std::uint32_t row) const;
  bool is_ordered() const { return !column->is_text(); }

  /// All that a Split can express, the simpler first.
  std::vector<BinRange> candidates() const;
  Split split_for(const BinRange &range) const;

  /// Spends all bins on the surroundings of the range's ends. Returns whether
  /// that tells more values apart.
  bool zoom(const BinRange &range);

private:
  std::vector<double> numbers_in(double low, double high) const;
  double threshold_after(std::size_t bin) const;

  const runtime::FeatureColumn *column;
  const Timings *timings;
  std::vector<double> tops; ///< The largest number in each bin but the last.
  std::vector<runtime::TextCode> texts;
  bool has_missing = false;
  bool has_values = false;
};

} // namespace apollo::tune
