#include "search/combinations.hpp"

#include "terminal/progress.hpp"

#include <algorithm>
#include <functional>

namespace apollo::tune {
namespace {

constexpr std::size_t trials_per_report = 1U << 16U;

[[noreturn]] void reject_space(const Specification &specification,
                               const std::string &cause) {
  throw runtime::StoreError(specification.path, specification.space_line,
                            cause);
}

/// Backtracks as soon as a constraint has its parameters and fails.
void for_each_combination(
    const Specification &specification, SpaceLimits limits,
    const std::function<void(const runtime::Point &)> &take) {
  const Parameters &parameters = specification.parameters;
  std::vector<std::vector<const Constraint *>> checked_at(parameters.size());
  for (const Constraint &constraint : specification.constraints)
    checked_at[constraint.last_parameter()].push_back(&constraint);

  Progress progress("Applying the constraints", limits.trials);
  runtime::Point point(parameters.size());
  std::size_t depth = 0;
  for (std::size_t trials = 1; trials <= limits.trials; ++trials) {
    if (trials % trials_per_report == 0)
      progress.advance(trials_per_report);
    if (std::all_of(
            checked_at[depth].begin(), checked_at[depth].end(),
            [&](const auto *one) { return one->holds(parameters, point); })) {
      if (depth + 1 < parameters.size()) {
        point[++depth] = 0;
        continue;
      }
      take(point);
    }
    while (++point[depth] == parameters[depth].values.size())
      if (depth-- == 0)
        return;
  }
  reject_space(specification,
               "the constraints are undecided after " +
                   std::to_string(limits.trials) +
                   " values: take longer steps, or put the parameters that "
                   "they name first");
}

} // namespace

runtime::Space list_combinations(const Specification &specification,
                                 SpaceLimits limits) {
  std::size_t count = 0;
  for_each_combination(specification, limits, [&](const runtime::Point &) {
    if (++count > limits.combinations)
      reject_space(specification,
                   "there are more than " +
                       std::to_string(limits.combinations) +
                       " combinations: take longer steps, add constraints, or "
                       "tune some of the parameters first");
  });
  if (count == 0)
    reject_space(specification, "no combination meets all the constraints");

  std::vector<runtime::Point> points;
  points.reserve(count);
  for_each_combination(specification, limits, [&](const runtime::Point &point) {
    points.push_back(point);
  });
  std::vector<runtime::Attribute> attributes;
  attributes.reserve(specification.parameters.size());
  for (const auto &[name, values, is_ordered] : specification.parameters)
    attributes.push_back({name, values.size(), is_ordered});
  return {std::move(attributes), std::move(points)};
}

} // namespace apollo::tune
