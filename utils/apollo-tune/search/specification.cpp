#include "search/specification.hpp"

#include <algorithm>
#include <charconv>
#include <regex>
#include <set>

namespace apollo::tune {
namespace {

using runtime::excerpt;
using runtime::JsonValue;

/// A value tells its line only by being rejected.
std::size_t line_of(const JsonValue &value) {
  try {
    value.reject("");
  } catch (const runtime::StoreError &error) {
    return error.line;
  }
}

/// A JsonDocument spells control characters as `\xNN`, and the command would
/// get that spelling. `content` is valid JSON.
void reject_control_characters(std::string_view content,
                               const std::string &path) {
  for (std::size_t at = 0; (at = content.find('\\', at)) != content.npos;
       at += 2) {
    const std::string_view escape = content.substr(at + 1, 5);
    unsigned code = ' ';
    if (escape.front() == 'u')
      std::from_chars(escape.data() + 1, escape.data() + escape.size(), code,
                      16);
    const bool is_control = code < ' ' || code == 0x7F;
    if (escape.find_first_of("bfr") == 0 ||
        (is_control && code != '\t' && code != '\n'))
      throw runtime::StoreError(
          path,
          1 + static_cast<std::size_t>(
                  std::count(content.begin(), content.begin() + at, '\n')),
          "a control character other than tab or newline; a backslash is "
          "written \\\\");
  }
}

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
  result.command_line = line_of(list.items().front());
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
  allow_members(object, {"stream", "file", "pattern", "goal"});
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
    rule.source = read_choice(*stream, {"stdout", "stderr"}) == 0
                      ? CostRule::Source::output
                      : CostRule::Source::errors;
  }
  if (const JsonValue *pattern = object.find("pattern")) {
    try {
      rule.pattern.emplace(pattern->text());
    } catch (const std::invalid_argument &error) {
      reject_in(*pattern, error.what());
    }
  }
  if (const JsonValue *goal = object.find("goal"))
    rule.maximises = read_choice(*goal, {"min", "max"}) == 1;
  return rule;
}

void read_search_settings(const JsonValue &root, Specification &result) {
  if (const JsonValue *method = root.find("method"))
    result.method =
        static_cast<runtime::SearchMethod>(read_choice(*method, method_names));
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
  const runtime::JsonDocument document(path, content, specification_format);
  reject_control_characters(content, path);
  const JsonValue &root = document.root();
  allow_members(root, {"format", "description", "command", "environment",
                       "parameters", "constraints", "cost", "method", "budget",
                       "repeats", "timeout"});
  Specification result;
  result.path = path;
  const JsonValue &parameters = root.at("parameters");
  result.parameters = read_parameters(parameters);
  result.space_line = line_of(parameters);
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
