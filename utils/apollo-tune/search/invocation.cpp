#include "search/invocation.hpp"

#include <regex>

namespace apollo::tune {
namespace {

/// Quotes it only if it needs that.
std::string shell_word(const std::string &word) {
  static const std::regex special(R"(^$|^=|[^\w+=/.,:@-])");
  if (!std::regex_search(word, special))
    return word;
  return '\'' + std::regex_replace(word, std::regex("'"), R"('\'')") + '\'';
}

} // namespace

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

std::string shell_line(const Invocation &invocation) {
  std::string line = invocation.environment.empty() ? "" : " env";
  for (const auto &[name, value] : invocation.environment)
    if (!value)
      line += " -u " + shell_word(name);
  for (const auto &[name, value] : invocation.environment)
    if (value)
      line += ' ' + shell_word(name + '=' + *value);
  for (const std::string &argument : invocation.arguments)
    line += ' ' + shell_word(argument);
  return line.erase(0, 1);
}

} // namespace apollo::tune
