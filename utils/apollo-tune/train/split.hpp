// A test of a feature that the application or a segment supplies.
#pragma once

#include "store/sample_table.hpp"
#include "train/trees.hpp"

#include <cmath>

namespace apollo::tune {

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

} // namespace apollo::tune
