// A condition on the parameters, such as `max_send >= eager && copy != 'cma'`.
#pragma once

#include "search/parameter.hpp"

#include <functional>

namespace apollo::tune {

class Constraint {
public:
  /// A number's value at a point, or a condition's as 0 or 1.
  using Evaluator =
      std::function<double(const Parameters &, const runtime::Point &)>;

  /// Rejects `source` for a mistake of syntax, of a name or of a type.
  Constraint(const runtime::JsonValue &source, const Parameters &parameters);

  bool holds(const Parameters &parameters, const runtime::Point &point) const {
    return evaluate(parameters, point) != 0;
  }
  /// It reads no parameter after this one.
  std::size_t last_parameter() const { return last; }
  const std::string &text() const { return written; }

private:
  std::string written;
  Evaluator evaluate;
  std::size_t last = 0;
};

} // namespace apollo::tune
