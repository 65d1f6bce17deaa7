#include "footprint/evaluator.hpp"

#include <algorithm>

namespace apollo::runtime {
namespace {

constexpr Interval everything = Interval::everything();

Wide sign_extended(std::uint64_t bits, int bytes) {
  const int unused = 64 - (8 * bytes);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

Interval without(Interval range, Interval hole) {
  if (hole.is_point() && range.low == hole.low)
    ++range.low;
  else if (hole.is_point() && range.high == hole.low)
    --range.high;
  return range;
}

} // namespace

Evaluator::Evaluator(const Description &description,
                     const std::vector<std::uint64_t> &inputs)
    : description(description), inputs(inputs),
      values(description.nodes.size()), limits(description.nodes.size()) {
  for (NodeId id = 0; id < values.size(); ++id)
    if (!description.nodes[id].varies)
      values[id] = compute(description.nodes[id], values);
}

bool Evaluator::evaluate(const Access &access, Box &box) {
  for (const NodeId node : access.varying)
    limits[node] = everything;
  for (std::size_t i = 0; i < box.size(); ++i)
    limits[access.variables[i]] = box[i];
  if (!compute(access))
    return false;

  bool narrowed = false;
  for (const NodeId condition : access.conditions)
    narrowed |= narrow_by(condition);
  if (narrowed && !compute(access))
    return false;

  for (std::size_t i = 0; i < box.size(); ++i)
    box[i] = values[access.variables[i]];
  return true;
}

const Unguarded &Evaluator::unguarded(Interval indices) {
  if (!(shared.indices == indices))
    shared = {indices, compute_all(indices),
              compute_all(Interval::point(indices.low)),
              compute_all(Interval::point(indices.high))};
  return shared;
}

NodeValues Evaluator::compute_all(Interval indices) const {
  NodeValues all = values;
  for (NodeId id = 0; id < all.size(); ++id)
    if (const Node &node = description.nodes[id]; node.varies)
      all[id] = node.op == Op::index ? indices : compute(node, all);
  return all;
}

bool Evaluator::compute(const Access &access) {
  for (const NodeId id : access.varying) {
    values[id] = intersect(compute(description.nodes[id], values), limits[id]);
    if (values[id].is_empty())
      return false;
  }
  return std::all_of(access.conditions.begin(), access.conditions.end(),
                     [&](NodeId id) { return values[id].high != 0; });
}

Interval Evaluator::compute(const Node &node, const NodeValues &known) const {
  switch (node.op) {
  case Op::constant:
    return Interval::point(node.value);
  case Op::index:
    return everything;
  case Op::counter: // Never empty: its loop may be on a path not taken.
    return {0, std::max<Wide>(known[node.operands[0]].high, 0)};
  case Op::input:
    return Interval::point(
        sign_extended(inputs[node.value], description.inputs[node.value].size));
  case Op::maybe:
    return {0, 1};
  default:
    return apply(node.op, known[node.operands[0]], known[node.operands[1]],
                 known[node.operands[2]]);
  }
}

bool Evaluator::narrow_by(NodeId condition) {
  if (values[condition].is_point())
    return false;
  const Node &node = description.nodes[condition];
  const auto [left, right, unused] = node.operands;
  const Interval a = values[left];
  const Interval b = values[right];
  if (a == everything || b == everything)
    return false;

  Interval for_left = a;
  Interval for_right = b;
  if (node.op == Op::less || node.op == Op::less_equal) {
    const Wide gap = node.op == Op::less ? 1 : 0;
    for_left.high = b.high - gap;
    for_right.low = a.low + gap;
  } else if (node.op == Op::equal) {
    std::swap(for_left, for_right);
  } else if (node.op == Op::not_equal) {
    for_left = without(a, b);
    for_right = without(b, a);
  }
  const bool narrowed_left = limit(left, for_left);
  return limit(right, for_right) || narrowed_left;
}

/// Carries the limit to the operands, so that `i + 1 < n` narrows `i`, and so
/// do `i / w > 0` and `i % w > 0`.
bool Evaluator::limit(NodeId id, Interval range) {
  const Node &node = description.nodes[id];
  range = intersect(range, values[id]);
  if (!node.varies || range == values[id])
    return false;
  limits[id] = intersect(limits[id], range);

  const auto [left, right, unused] = node.operands;
  if (range.is_empty())
    return true;
  if (node.op == Op::add) {
    limit(left, apply(Op::subtract, range, values[right], {}));
    limit(right, apply(Op::subtract, range, values[left], {}));
  } else if (node.op == Op::subtract) {
    limit(left, apply(Op::add, range, values[right], {}));
    limit(right, apply(Op::subtract, values[left], range, {}));
  } else if (node.op == Op::divide || node.op == Op::remainder) {
    limit(left, dividends_giving(node.op, range, values[left], values[right]));
  } else if (is_wrap(node.op) &&
             !changes_by_wrapping(node.op, values[left], values[right])) {
    limit(left, range);
  }
  return true;
}

} // namespace apollo::runtime
