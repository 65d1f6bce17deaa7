// Recognises an index that runs through a flattened box, as in `x = i % w` and
// `y = i / w`. This only tells the search where to look first, so a wrong guess
// costs time and nothing else.
#pragma once

#include "footprint/evaluator.hpp"

#include <cstddef>
#include <optional>
#include <vector>

namespace apollo::runtime {

struct Rows {
  /// The index's place in the access's box, if it has one.
  std::optional<std::size_t> variable;
  Wide origin = 0; ///< An index at which rows of all lengths start.
  /// Longest first, so planes come before their rows.
  std::vector<Wide> lengths;

  /// The indices of the row of that length which holds `index`.
  Interval around(Wide index, Wide length) const;
};

Rows find_rows(const Description &description, const Access &access,
               const Unguarded &values);

} // namespace apollo::runtime
