#include "footprint/rows.hpp"

#include <algorithm>
#include <functional>

namespace apollo::runtime {
namespace {

constexpr Wide longest_row = Wide{1} << detail::described_index_bits;

/// A node that goes up by one every `period` indices, from 0 at `origin`.
struct StepFunction {
  Wide period;
  Wide origin;
};

std::optional<StepFunction> step_function_of(const Description &description,
                                             NodeId id,
                                             const Unguarded &values) {
  const Node &node = description.nodes[id];
  const auto [left, right, unused] = node.operands;
  if (node.op == Op::index)
    return StepFunction{1, 0};
  const Interval fixed = values.overall[right];
  if (!node.varies || description.nodes[right].varies ||
      fixed.low < -longest_row || fixed.low > longest_row)
    return std::nullopt;
  const auto inner = step_function_of(description, left, values);
  if (!inner || is_wrap(node.op))
    return inner;
  const Wide steps = inner->period * fixed.low;
  if (node.op == Op::add || node.op == Op::subtract)
    return StepFunction{inner->period,
                        inner->origin + (node.op == Op::add ? -steps : steps)};
  // A remainder starts again where its quotient goes up.
  if ((node.op == Op::divide || node.op == Op::remainder) && steps > 0 &&
      steps < longest_row)
    return StepFunction{steps, inner->origin};
  return std::nullopt;
}

} // namespace

Interval Rows::around(Wide index, Wide length) const {
  const Wide column = (index - origin) % length;
  const Wide start = index - (column < 0 ? column + length : column);
  return {start, start + length - 1};
}

Rows find_rows(const Description &description, const Access &access,
               const Unguarded &values) {
  Rows rows;
  for (std::size_t i = 0; i < access.variables.size(); ++i)
    if (description.nodes[access.variables[i]].op == Op::index)
      rows.variable = i;
  for (const NodeId id : access.varying) {
    const Op op = description.nodes[id].op;
    if (op != Op::divide && op != Op::remainder)
      continue;
    if (const auto steps = step_function_of(description, id, values)) {
      if (rows.lengths.empty())
        rows.origin = steps->origin;
      rows.lengths.push_back(steps->period);
    }
  }
  std::sort(rows.lengths.begin(), rows.lengths.end(), std::greater<>());
  rows.lengths.erase(std::unique(rows.lengths.begin(), rows.lengths.end()),
                     rows.lengths.end());
  return rows;
}

} // namespace apollo::runtime
