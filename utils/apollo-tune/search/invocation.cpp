#include "search/invocation.hpp"

#include <algorithm>
#include <cctype>

namespace apollo::tune {
namespace {

std::string shell_word(const std::string &word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=/.,:@").find(static_cast<char>(letter)) !=
               std::string_view::npos;
  };
  if (!word.empty() && word.front() != '=' &&
      std::all_of(word.begin(), word.end(), is_plain))
    return word;
  std::string result = "'";
  for (const char letter : word)
    result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + '\'';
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
