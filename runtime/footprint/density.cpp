#include "footprint/density.hpp"

#include "footprint/rows.hpp"
#include "support/containers.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_digits = 4;
using PerDigit = std::array<Wide, most_digits>;

/// Products and sums of such numbers fit a Wide.
bool is_small(Wide value) {
  constexpr Wide limit = Wide{1} << 60U;
  return -limit < value && value < limit;
}

/// `constant` plus each digit times its step.
struct Linear {
  Wide constant = 0;
  PerDigit steps{};

  bool is_constant() const { return steps == PerDigit{}; }
};

/// `one + factor * other`
std::optional<Linear> plus(Linear one, Wide factor, const Linear &other) {
  one.constant += factor * other.constant;
  for (std::size_t k = 0; k < most_digits; ++k)
    one.steps[k] += factor * other.steps[k];
  if (is_small(one.constant) && all_of(one.steps, is_small))
    return one;
  return std::nullopt;
}

/// The index as digits, which take all combinations of their values.
class Digits {
public:
  /// Nothing unless the indices are whole rows of each length.
  static std::optional<Digits> of(Interval indices, const Rows &rows) {
    if (rows.lengths.size() >= most_digits)
      return std::nullopt;
    Digits digits;
    digits.index.constant = indices.low;
    Wide count = indices.high - indices.low + 1;
    for (std::size_t k = 0; k <= rows.lengths.size(); ++k) {
      const Wide length = k < rows.lengths.size() ? rows.lengths[k] : 1;
      if (count % length != 0)
        return std::nullopt;
      digits.highest[k] = (count / length) - 1;
      digits.index.steps[k] = count > length ? length : 0;
      count = length;
    }
    return digits;
  }

  std::optional<Linear> apply(Op op, const Linear &left,
                              const Linear &right) const {
    if (op == Op::add || op == Op::subtract)
      return plus(left, op == Op::add ? 1 : -1, right);
    if (op == Op::multiply && left.is_constant())
      return plus({}, left.constant, right);
    if (!right.is_constant())
      return std::nullopt;
    if (op == Op::multiply)
      return plus({}, right.constant, left);
    if (op == Op::divide || op == Op::remainder)
      return divide(op, left, right.constant);
    if (is_wrap(op) && !changes_by_wrapping(op, range_of(left),
                                            Interval::point(right.constant)))
      return left;
    return std::nullopt;
  }

  bool leave_no_gap(const Linear &offset, Wide size) const {
    std::array<std::pair<Wide, Wide>, most_digits> strides;
    for (std::size_t k = 0; k < most_digits; ++k)
      strides[k] = {std::max(offset.steps[k], -offset.steps[k]), highest[k]};
    std::sort(strides.begin(), strides.end());
    for (const auto &[stride, repeats] : strides) {
      if (stride > size)
        return false;
      size += stride * repeats;
    }
    return true;
  }

  Linear index;

private:
  Interval range_of(const Linear &value) const {
    Interval range = Interval::point(value.constant);
    for (std::size_t k = 0; k < most_digits; ++k)
      (value.steps[k] < 0 ? range.low : range.high) +=
          value.steps[k] * highest[k];
    return range;
  }

  /// Nothing if a carry can pass from the remainder to the quotient.
  std::optional<Linear> divide(Op op, const Linear &value, Wide divisor) const {
    if (divisor <= 0 || range_of(value).low < 0)
      return std::nullopt;
    Linear quotient{value.constant / divisor, {}};
    Linear rest{value.constant % divisor, {}};
    for (std::size_t k = 0; k < most_digits; ++k) {
      quotient.steps[k] = value.steps[k] / divisor;
      rest.steps[k] = value.steps[k] % divisor;
    }
    if (const Interval range = range_of(rest);
        range.low < 0 || range.high >= divisor)
      return std::nullopt;
    return op == Op::divide ? quotient : rest;
  }

  PerDigit highest{};
};

bool is_unconditional(const Description &description, const Access &access,
                      const Unguarded &values) {
  return all_of(access.conditions, [&](NodeId id) {
    return !description.nodes[id].varies && values.overall[id].low > 0;
  });
}

} // namespace

bool covers_its_extent(const Description &description, const Access &access,
                       const Unguarded &values) {
  if (!is_unconditional(description, access, values))
    return false;
  const auto digits =
      Digits::of(values.indices, find_rows(description, access, values));
  if (!digits)
    return false;

  std::vector<std::optional<Linear>> forms(description.nodes.size());
  for (const NodeId id : access.nodes) {
    const Node &node = description.nodes[id];
    const Interval value = values.overall[id];
    const auto &left = forms[node.operands[0]];
    const auto &right = forms[node.operands[1]];
    if (node.op == Op::index)
      forms[id] = digits->index;
    else if (!node.varies && value.is_point() && is_small(value.low))
      forms[id] = Linear{value.low, {}};
    else if (left && right)
      forms[id] = digits->apply(node.op, *left, *right);
  }
  const auto &first = forms[access.first];
  const auto &end = forms[access.end];
  return first && end && first->steps == end->steps &&
         digits->leave_no_gap(*first, end->constant - first->constant);
}

} // namespace apollo::runtime
