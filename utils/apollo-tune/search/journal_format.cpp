#include "search/journal_format.hpp"

#include "store/fingerprint.hpp"
#include "store/json_writer.hpp"

namespace apollo::tune {
namespace {

using runtime::Json;
using runtime::JsonValue;

/// Stored text has no zero byte.
std::string field(const std::string &text) {
  return runtime::storable_text(text) + '\0';
}

TextsByName read_texts(const JsonValue &object) {
  TextsByName texts;
  for (const JsonValue &member : object.members())
    texts[member.key()] = member.text();
  return texts;
}

RunOutcome read_outcome(const JsonValue &run) {
  const JsonValue *failure = run.find("failure");
  if (failure == nullptr)
    return {RunOutcome::Kind::measured, run.at("cost").number(), ""};
  if (const JsonValue *timeout = run.find("timeout"))
    return {RunOutcome::Kind::timed_out, timeout->number(), failure->text()};
  return {RunOutcome::Kind::failed, 0, failure->text()};
}

std::string as_line(const Json &json) {
  return runtime::json_text(json, "the journal",
                            [](const Json &, std::size_t) { return true; });
}

void parse_journal_line(std::string_view line, JournalContent &result) {
  const runtime::JsonDocument document("", line, journal_format);
  const JsonValue &root = document.root();
  if (!result.heading) {
    result.heading = {root.at("machine").text(),
                      read_texts(root.at("specification"))};
    return;
  }
  result.entries.push_back({read_texts(root.at("values")), read_outcome(root)});
}

} // namespace

JournalHeading make_heading(const Specification &specification,
                            std::string machine) {
  std::string command;
  for (const Word &word : specification.command)
    command += field(word.text());
  TextsByName variables;
  for (const auto &[name, word] : specification.environment)
    variables[name] = word.text();
  std::string environment;
  for (const auto &[name, text] : variables)
    environment += field(name) + field(text);
  const CostRule &rule = specification.cost;
  const std::string cost =
      field(std::to_string(static_cast<int>(rule.source))) +
      field(rule.file ? rule.file->text() : "") +
      field(rule.pattern ? rule.pattern->text() : "");
  std::string parameters;
  for (const Parameter &parameter : specification.parameters) {
    parameters += '{' + field(parameter.name);
    for (const Value &value : parameter.values)
      parameters += '=' + field(value.text);
  }
  std::string constraints;
  for (const Constraint &constraint : specification.constraints)
    constraints += field(constraint.text());

  using runtime::fingerprint;
  return {std::move(machine),
          {{"command", fingerprint(command)},
           {"environment", fingerprint(environment)},
           {"cost", fingerprint(cost)},
           {"parameters", fingerprint(parameters)},
           {"constraints", fingerprint(constraints)}}};
}

std::string journal_line(const JournalHeading &heading) {
  return as_line({{"format", journal_format.text()},
                  {"machine", heading.machine},
                  {"specification", heading.parts}});
}

std::string journal_line(const JournalEntry &entry) {
  Json json{{"format", journal_format.text()}, {"values", entry.values}};
  const auto &[kind, number, cause] = entry.outcome;
  if (kind == RunOutcome::Kind::measured)
    json["cost"] = number;
  else
    json["failure"] = cause;
  if (kind == RunOutcome::Kind::timed_out)
    json["timeout"] = number;
  return as_line(json);
}

JournalContent parse_journal(std::string_view content,
                             const std::string &path) {
  JournalContent result;
  for (std::size_t number = 1; !content.empty(); ++number) {
    const std::string_view line = content.substr(0, content.find('\n'));
    const bool is_ended = line.size() < content.size();
    content.remove_prefix(line.size() + (is_ended ? 1 : 0));
    if (line.find_first_not_of(" \t\r") == line.npos)
      continue;
    try {
      parse_journal_line(line, result);
    } catch (const runtime::StoreError &error) {
      // The heading is written whole, so this file is something else.
      if (!result.heading)
        throw runtime::StoreError(
            path, number, "cannot read it as a journal: " + error.cause);
      if (is_ended)
        throw runtime::StoreError(path, number,
                                  error.cause +
                                      "; delete this line to go on without it");
      result.torn_bytes = line.size();
    }
  }
  return result;
}

} // namespace apollo::tune
