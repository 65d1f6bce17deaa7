// A condition on the parameters, such as `max_send >= eager && copy != 'cma'`.
#pragma once

#include "search/parameter.hpp"

#include <cstdint>

namespace apollo::tune {

class Constraint {
public:
  /// Rejects `source` for a mistake of syntax, of a name or of a type.
  Constraint(const runtime::JsonValue &source, const Parameters &parameters);

  bool holds(const Parameters &parameters, const runtime::Point &point) const {
    return evaluate(terms.back(), parameters, point) != 0;
  }
  /// It reads no later one of a point.
  std::size_t last_parameter() const { return last; }
  const std::string &text() const { return written; }

private:
  friend class ConstraintParser;

  enum class Operation : std::uint8_t {
    literal,
    parameter,
    opposite,
    either,
    both,
    same_text,
    equal,
    less,
    at_most,
    add,
    subtract,
    multiply,
    divide,
    remainder
  };

  struct Term {
    Operation operation;
    /// The places of its operands in `terms`. A parameter's index is `left`.
    std::size_t left = 0;
    std::size_t right = 0;
    Value literal{};
  };

  /// A condition is 0 or 1.
  double evaluate(const Term &term, const Parameters &parameters,
                  const runtime::Point &point) const;

  std::string written;
  std::vector<Term> terms; ///< Operands first.
  std::size_t last = 0;
};

} // namespace apollo::tune
