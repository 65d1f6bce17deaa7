#include "search/specification.hpp"

#include <regex>
#include <set>

namespace apollo::tune {
namespace {

using runtime::excerpt;
using runtime::JsonValue;

std::size_t read_count(const JsonValue &value) {
  if (value.number() < 1 || value.count() > max_count)
    value.reject(excerpt(value.key()) + " must be from 1 to " +
                 std::to_string(max_count));
  return value.count();
}

void read_command(const JsonValue &list, Specification &result) {
  if (list.is_text())
    list.reject(R"(no shell splits "command": write a list, ["ls", "-l"])");
  if (list.items().empty())
    list.reject(R"("command" is empty)");
  for (const JsonValue &item : list.items())
    result.command.emplace_back(item, result.parameters);
  result.command_line = list.items().front().line();
}

void read_environment(const JsonValue &object, Specification &result) {
  for (const JsonValue &member : object.members()) {
    const std::string &name = member.key();
    if (std::regex_search(name, std::regex(R"(^$|^[^A-Za-z_]|[=\s])")))
      member.reject(excerpt(name) + " is not the name of a variable");
    result.environment.emplace_back(name, Word(member, result.parameters));
  }
}

CostRule read_cost_rule(const JsonValue &object, const Parameters &parameters) {
  object.allow_only({"stream", "file", "pattern", "goal"});
  CostRule rule;
  const JsonValue *stream = object.find("stream");
  const JsonValue *file = object.find("file");
  if ((stream == nullptr) == (file == nullptr))
    object.reject(R"("cost" needs either "stream" or "file"; )"
                  R"(leave "cost" out for the wall time)");
  if (file != nullptr) {
    rule.source = CostRule::Source::file;
    if (file->text().empty())
      file->reject(R"("file" is empty)");
    rule.file.emplace(*file, parameters);
  } else {
    rule.source = stream->choice({"stdout", "stderr"}) == 0
                      ? CostRule::Source::output
                      : CostRule::Source::errors;
  }
  if (const JsonValue *pattern = object.find("pattern")) {
    try {
      rule.pattern.emplace(pattern->text());
    } catch (const std::invalid_argument &error) {
      pattern->reject_text(error.what());
    }
  }
  if (const JsonValue *goal = object.find("goal"))
    rule.maximises = goal->choice({"min", "max"}) == 1;
  return rule;
}

void read_search_settings(const JsonValue &root, Specification &result) {
  if (const JsonValue *method = root.find("method"))
    result.method =
        static_cast<runtime::SearchMethod>(method->choice(method_names));
  if (const JsonValue *budget = root.find("budget"))
    result.budget = read_count(*budget);
  if (const JsonValue *repeats = root.find("repeats"))
    result.repeats = read_count(*repeats);
  if (const JsonValue *timeout = root.find("timeout")) {
    if (timeout->number() <= 0)
      timeout->reject(R"("timeout" must be above 0 seconds)");
    result.timeout = timeout->number();
  }
}

/// A parameter that the command never sees would get a winner by chance.
void check_all_used(const JsonValue &parameters, const Specification &result) {
  std::set<std::size_t> used;
  for (const Word &word : result.command)
    used.insert(word.parameters_used().begin(), word.parameters_used().end());
  for (const auto &[name, word] : result.environment)
    used.insert(word.parameters_used().begin(), word.parameters_used().end());
  for (std::size_t index = 0; index < result.parameters.size(); ++index)
    if (used.count(index) == 0)
      parameters.members()[index].reject(
          "{" + result.parameters[index].name +
          R"(} is in neither "command" nor "environment")");
}

} // namespace

Specification parse_specification(std::string_view content,
                                  const std::string &path) {
  // The command would get the spelling `\xNN`, and not the character.
  const runtime::JsonDocument document(path, content, specification_format,
                                       runtime::ControlCharacters::refused);
  const JsonValue &root = document.root();
  root.allow_only({"format", "description", "command", "environment",
                   "parameters", "constraints", "cost", "method", "budget",
                   "repeats", "timeout"});
  Specification result;
  result.path = path;
  const JsonValue &parameters = root.at("parameters");
  result.parameters = read_parameters(parameters);
  result.space_line = parameters.line();
  if (const JsonValue *constraints = root.find("constraints"))
    for (const JsonValue &item : constraints->items())
      result.constraints.emplace_back(item, result.parameters);
  read_command(root.at("command"), result);
  if (const JsonValue *environment = root.find("environment"))
    read_environment(*environment, result);
  check_all_used(parameters, result);
  if (const JsonValue *cost = root.find("cost"))
    result.cost = read_cost_rule(*cost, result.parameters);
  read_search_settings(root, result);
  return result;
}

} // namespace apollo::tune
