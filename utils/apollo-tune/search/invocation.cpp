#include "search/invocation.hpp"

namespace apollo::tune {

Invocation make_invocation(const Specification &specification,
                           const runtime::Point &point) {
  const Parameters &parameters = specification.parameters;
  Invocation result;
  for (const Word &word : specification.command)
    if (auto argument = word.expand(parameters, point))
      result.arguments.push_back(std::move(*argument));
  for (const auto &[name, word] : specification.environment)
    result.environment.emplace_back(name, word.expand(parameters, point));
  if (const auto &file = specification.cost.file)
    result.cost_file = file->expand(parameters, point).value_or("");
  return result;
}

} // namespace apollo::tune
