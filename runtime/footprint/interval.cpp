#include "footprint/interval.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace apollo::runtime {
namespace {

constexpr int widest_integer = 64;
constexpr Interval unknown_truth{0, 1};

bool fits_64_bits(Interval value) {
  return value.low == static_cast<std::int64_t>(value.low) &&
         value.high == static_cast<std::int64_t>(value.high);
}

/// The usual division, which is many times quicker in 64 bits.
bool is_by_row_length(Interval dividend, Interval divisor) {
  return divisor.is_point() && divisor.low > 0 && fits_64_bits(divisor) &&
         fits_64_bits(dividend);
}

Wide short_quotient(Wide dividend, Wide divisor) {
  return static_cast<std::int64_t>(dividend) /
         static_cast<std::int64_t>(divisor);
}

Wide short_product(Wide left, Wide right) {
  return Wide{static_cast<std::int64_t>(left)} *
         static_cast<std::int64_t>(right);
}

/// For an operation that is monotonic in each operand. `combine` returns true
/// on overflow.
template <class Combine>
Interval at_corners(Interval left, Interval right, Combine combine) {
  std::array<Wide, 4> corners{};
  if (combine(left.low, right.low, corners[0]) ||
      combine(left.low, right.high, corners[1]) ||
      combine(left.high, right.low, corners[2]) ||
      combine(left.high, right.high, corners[3]))
    return Interval::everything();
  const auto [low, high] = std::minmax_element(corners.begin(), corners.end());
  return {*low, *high};
}

Interval add(Interval left, Interval right) {
  Interval sum{};
  return __builtin_add_overflow(left.low, right.low, &sum.low) ||
                 __builtin_add_overflow(left.high, right.high, &sum.high)
             ? Interval::everything()
             : sum;
}

Interval subtract(Interval left, Interval right) {
  Interval rest{};
  return __builtin_sub_overflow(left.low, right.high, &rest.low) ||
                 __builtin_sub_overflow(left.high, right.low, &rest.high)
             ? Interval::everything()
             : rest;
}

/// Spelled out because the overflow builtin calls into compiler-rt.
Interval multiply(Interval left, Interval right) {
  if (right.is_point())
    std::swap(left, right);
  if (left.is_point() && fits_64_bits(left) && fits_64_bits(right))
    return hull(Interval::point(short_product(left.low, right.low)),
                Interval::point(short_product(left.low, right.high)));
  return at_corners(left, right, [](Wide a, Wide b, Wide &product) {
    constexpr Wide safe = Wide{1} << 63U;
    constexpr Wide limit = Interval::everything().high;
    if (a != 0 && b != 0 && (a < -safe || a > safe || b < -safe || b > safe)) {
      if (a < -limit || b < -limit ||
          (a < 0 ? -a : a) > limit / (b < 0 ? -b : b))
        return true;
    }
    product = a * b;
    return false;
  });
}

/// A division by zero is never executed, so any result will do for it.
Interval divide(Interval left, Interval right) {
  if (is_by_row_length(left, right))
    return {short_quotient(left.low, right.low),
            short_quotient(left.high, right.low)};
  std::optional<Interval> result;
  for (const Interval side :
       {intersect(right, {right.low, -1}), intersect(right, {1, right.high})}) {
    if (side.is_empty())
      continue;
    const Interval part = at_corners(left, side, [](Wide a, Wide b, Wide &out) {
      if (a == Interval::everything().low)
        return true;
      out = a / b;
      return false;
    });
    result = result ? hull(*result, part) : part;
  }
  return result.value_or(Interval::point(0));
}

Interval remainder(Interval left, Interval right) {
  if (right == Interval::point(0))
    return right;
  const Interval quotient = divide(left, right);
  if (quotient.is_point() && right.is_point())
    return subtract(left, multiply(quotient, right));
  const Wide largest = std::max(right.low < 0 ? -(right.low + 1) : 0,
                                right.high > 0 ? right.high - 1 : 0);
  return intersect(hull(left, Interval::point(0)), {-largest, largest});
}

/// So is a shift by more than the width.
Interval shift_amount(Interval amount) {
  return {std::clamp<Wide>(amount.low, 0, widest_integer),
          std::clamp<Wide>(amount.high, 0, widest_integer)};
}

Interval shift_left(Interval value, Interval amount) {
  amount = shift_amount(amount);
  return multiply(value, {Wide{1} << amount.low, Wide{1} << amount.high});
}

Interval shift_right(Interval value, Interval amount) {
  return at_corners(value, shift_amount(amount), [](Wide a, Wide b, Wide &out) {
    out = a >> b;
    return false;
  });
}

/// The bits that differ within the interval, and all below them.
Wide varying_bits(Interval value) {
  Wide bits = value.low ^ value.high;
  for (unsigned distance = 1; distance <= widest_integer; distance *= 2)
    bits |= bits >> distance;
  return bits;
}

/// Combines the leading bits that are fixed; the others may be anything.
Interval bitwise_within_signs(Op op, Interval left, Interval right) {
  const Wide free_left = varying_bits(left);
  const Wide free_right = varying_bits(right);
  const Interval a{left.low & ~free_left, left.low | free_left};
  const Interval b{right.low & ~free_right, right.low | free_right};
  if (op == Op::bit_or)
    return {a.low | b.low, a.high | b.high};
  if (op == Op::bit_xor) {
    const Wide free = free_left | free_right;
    return {(a.low ^ b.low) & ~free, (a.low ^ b.low) | free};
  }
  Interval result{a.low & b.low, a.high & b.high};
  for (const Interval operand : {left, right})
    if (operand.low >= 0)
      result.high = std::min(result.high, operand.high);
  return result;
}

Interval bitwise(Op op, Interval left, Interval right) {
  if (left.low < 0 && left.high >= 0)
    return hull(bitwise(op, right, {left.low, -1}),
                bitwise(op, right, {0, left.high}));
  if (right.low < 0 && right.high >= 0)
    return bitwise(op, right, left);
  return bitwise_within_signs(op, left, right);
}

Interval wrap(Interval value, Wide bits, bool is_signed) {
  const Wide period = Wide{1} << bits;
  const Wide lowest = is_signed ? -period / 2 : 0;
  const Interval whole{lowest, lowest + period - 1};
  const Interval shifted = subtract(value, Interval::point(lowest));
  if (shifted.low >> bits != shifted.high >> bits)
    return whole;
  return {(shifted.low & (period - 1)) + lowest,
          (shifted.high & (period - 1)) + lowest};
}

Interval truth(bool always, bool never) {
  if (always || never)
    return Interval::point(always ? 1 : 0);
  return unknown_truth;
}

} // namespace

Interval dividends_giving(Op op, Interval results, Interval dividends,
                          Interval divisor) {
  if (dividends.low < 0 || !is_by_row_length(dividends, divisor))
    return dividends;
  const Wide length = divisor.low;
  if (op == Op::divide)
    return intersect(dividends,
                     {results.low * length, ((results.high + 1) * length) - 1});

  // Each end moves inwards to the nearest such column, in its row or the next.
  const auto start_of_row = [&](Wide dividend) {
    return short_quotient(dividend, length) * length;
  };
  Wide first_row = start_of_row(dividends.low);
  Wide last_row = start_of_row(dividends.high);
  if (dividends.low > first_row + results.high)
    first_row += length;
  if (dividends.high < last_row + results.low)
    last_row -= length;
  return intersect(dividends,
                   {first_row + results.low, last_row + results.high});
}

Interval apply(Op op, Interval first, Interval second, Interval third) {
  const auto same = [&] { return first.is_point() && first == second; };
  const auto apart = [&] { return intersect(first, second).is_empty(); };
  switch (op) {
  case Op::add:
    return add(first, second);
  case Op::subtract:
    return subtract(first, second);
  case Op::multiply:
    return multiply(first, second);
  case Op::divide:
    return divide(first, second);
  case Op::remainder:
    return remainder(first, second);
  case Op::shift_left:
    return shift_left(first, second);
  case Op::shift_right:
    return shift_right(first, second);
  case Op::bit_and:
  case Op::bit_or:
  case Op::bit_xor:
    return bitwise(op, first, second);
  case Op::min:
  case Op::both:
    return {std::min(first.low, second.low), std::min(first.high, second.high)};
  case Op::max:
  case Op::either:
    return {std::max(first.low, second.low), std::max(first.high, second.high)};
  case Op::less:
    return truth(first.high < second.low, first.low >= second.high);
  case Op::less_equal:
    return truth(first.high <= second.low, first.low > second.high);
  case Op::equal:
    return truth(same(), apart());
  case Op::not_equal:
    return truth(apart(), same());
  case Op::choose:
    if (first.is_point())
      return first.low != 0 ? second : third;
    return hull(second, third);
  case Op::wrap_signed:
  case Op::wrap_unsigned:
    return wrap(first, second.low, op == Op::wrap_signed);
  case Op::constant:
  case Op::index:
  case Op::counter:
  case Op::input:
  case Op::maybe:
    break;
  }
  return Interval::everything();
}

} // namespace apollo::runtime
