// Evaluates one access over a box of iterations.
#pragma once

#include "sections/description.hpp"
#include "sections/interval.hpp"

#include <cstdint>
#include <vector>

namespace apollo::runtime {

/// A range for each of an access's variables.
using Box = std::vector<Interval>;

class Evaluator {
public:
  Evaluator(const Description &description,
            const std::vector<std::uint64_t> &inputs);

  /// Shrinks `box` by the access's conditions. False if they hold nowhere in
  /// it; exact when the box is one point.
  bool evaluate(const Access &access, Box &box);

  /// Of the last evaluation, where the conditions hold.
  Interval value(NodeId node) const { return values[node]; }
  bool wrapped_around(const Access &access) const;

private:
  bool compute(const Access &access);
  Interval compute(const Node &node) const;
  bool narrow_by(NodeId condition);
  bool limit(NodeId id, Interval range);

  const Description &description;
  const std::vector<std::uint64_t> &inputs;
  std::vector<Interval> values;
  std::vector<Interval> limits;
};

} // namespace apollo::runtime
