#include "search/constraint.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace apollo::tune {
namespace {

/// Fractions are equal but for rounding, as 0.1 + 0.2 and 0.3 are.
bool are_equal(double one, double other) {
  if (one == std::floor(one) && other == std::floor(other))
    return one == other;
  return std::abs(one - other) <=
         1e-14 * std::min(std::abs(one), std::abs(other));
}

} // namespace

double Constraint::evaluate(const Term &term, const Parameters &parameters,
                            const runtime::Point &point) const {
  const auto value_of = [&](const Term &leaf) -> const Value & {
    return leaf.operation == Operation::literal
               ? leaf.literal
               : parameters[leaf.left].values[point[leaf.left]];
  };
  switch (term.operation) {
  case Operation::literal:
  case Operation::parameter:
    return value_of(term).number;
  case Operation::same_text:
    return value_of(terms[term.left]).text == value_of(terms[term.right]).text;
  case Operation::opposite:
    return evaluate(terms[term.left], parameters, point) == 0;
  default:
    break;
  }

  const double left = evaluate(terms[term.left], parameters, point);
  const double right = evaluate(terms[term.right], parameters, point);
  switch (term.operation) {
  case Operation::either:
    return left != 0 || right != 0;
  case Operation::both:
    return left != 0 && right != 0;
  case Operation::equal:
    return are_equal(left, right);
  case Operation::less:
    return left < right && !are_equal(left, right);
  case Operation::at_most:
    return left < right || are_equal(left, right);
  case Operation::add:
    return left + right;
  case Operation::subtract:
    return left - right;
  case Operation::multiply:
    return left * right;
  case Operation::divide:
    return right == 0 ? std::numeric_limits<double>::quiet_NaN() : left / right;
  default:
    return std::fmod(left, right);
  }
}

} // namespace apollo::tune
