// Evaluates one access over a box of iterations.
#pragma once

#include "footprint/description.hpp"
#include "footprint/interval.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace apollo::runtime {

/// A range for each of an access's variables.
using Box = std::vector<Interval>;

/// A range for each node of a description.
using NodeValues = std::vector<Interval>;

/// What the nodes can be if no condition narrows them.
struct Unguarded {
  Interval indices{1, 0};
  NodeValues overall;
  NodeValues at_first_index;
  NodeValues at_last_index;
};

class Evaluator {
public:
  Evaluator(const Description &description,
            const std::vector<std::uint64_t> &inputs);

  /// Shrinks `box` by the access's conditions. False if they hold nowhere in
  /// it; exact when the box is one point.
  bool evaluate(const Access &access, Box &box);

  /// Of the last evaluation, where the conditions hold.
  const NodeValues &last_values() const { return values; }

  /// Computed once for all accesses, which have most of their nodes in common.
  const Unguarded &unguarded(Interval indices);

  /// The indices at which the last search found its lowest and highest byte.
  /// The other accesses of a stencil have theirs there too.
  std::array<std::optional<Wide>, 2> extreme_indices;

private:
  bool compute(const Access &access);
  Interval compute(const Node &node, const NodeValues &known) const;
  NodeValues compute_all(Interval indices) const;
  bool narrow_by(NodeId condition);
  bool limit(NodeId id, Interval range);

  const Description &description;
  const std::vector<std::uint64_t> &inputs;
  NodeValues values;
  NodeValues limits;
  Unguarded shared;
};

} // namespace apollo::runtime
