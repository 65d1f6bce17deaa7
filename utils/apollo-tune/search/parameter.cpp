#include "search/parameter.hpp"

#include "train/containers.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <set>

namespace apollo::tune {
namespace {

using runtime::excerpt;
using runtime::JsonValue;
using runtime::round_to_digits;

/// From here on, not every whole number is a double.
constexpr double first_inexact_number = 0x1p53;
/// A double keeps this many, so that 0.1 times 3 can be made 0.3.
constexpr int reliable_digits = 15;

std::size_t decimals_of(double number) {
  const std::string text = runtime::decimal_text(number);
  const std::size_t point = text.find('.');
  return point == std::string::npos ? 0 : text.size() - point - 1;
}

/// The term `index` of a range, without the errors of binary fractions.
double added_term(double from, double step, double index) {
  const std::size_t decimals = std::max(decimals_of(from), decimals_of(step));
  const double sum = from + (index * step);
  if (decimals > reliable_digits)
    return round_to_digits(sum, reliable_digits);
  const double scale = std::pow(10, static_cast<double>(decimals));
  return std::round(sum * scale) / scale;
}

double multiplied_term(double from, double times, double index) {
  const double product = from * std::pow(times, index);
  return product == std::floor(product)
             ? product
             : round_to_digits(product, reliable_digits);
}

void add_value(Parameter &parameter, Value value, const JsonValue &source) {
  if (parameter.values.size() == max_parameter_values)
    source.reject(excerpt(parameter.name) + " has more than " +
                  std::to_string(max_parameter_values) +
                  " values: take longer steps, or multiply with \"times\"");
  parameter.values.push_back(std::move(value));
}

Parameter read_range(const JsonValue &range) {
  const double from = range.at("from").number();
  const double to = range.at("to").number();
  const JsonValue *step = range.find("step");
  const JsonValue *times = range.find("times");
  if (from > to)
    range.reject(R"("from" is above "to")");
  if (std::max(-from, to) >= first_inexact_number)
    range.reject("numbers this large would be rounded: list them in quotes");
  if (step != nullptr && times != nullptr)
    times->reject(R"(a range has "step" or "times", not both)");
  if (step != nullptr && step->number() <= 0)
    step->reject(R"("step" must be above 0)");
  if (times != nullptr && (times->number() <= 1 || from <= 0))
    times->reject(R"("times" must be above 1, and "from" above 0)");

  Parameter parameter{range.key(), {}, true};
  while (true) {
    const auto index = static_cast<double>(parameter.values.size());
    const double term =
        times != nullptr
            ? multiplied_term(from, times->number(), index)
            : added_term(from, step != nullptr ? step->number() : 1, index);
    if (index > 0 && !(term <= to))
      return parameter;
    if (index > 0 && term <= parameter.values.back().number)
      range.reject("the steps are too small to tell the values apart");
    add_value(parameter, {runtime::decimal_text(term), term}, range);
  }
}

Parameter read_list(const JsonValue &object) {
  object.allow_only({"values", "ordered"});
  const JsonValue &list = object.at("values");
  if (list.items().empty())
    list.reject(excerpt(object.key()) + " has no values");

  Parameter parameter{object.key(), {}, false};
  std::set<std::string> seen;
  bool has_text = false;
  for (const JsonValue &item : list.items()) {
    const std::string text = read_word(item);
    // A journal knows a value by its stored spelling.
    if (!seen.insert(runtime::storable_text(text)).second)
      item.reject("the value " + excerpt(text) + " is given twice");
    has_text = has_text || item.is_text();
    add_value(parameter, {text, runtime::parse_number(text).value_or(NAN)},
              item);
  }
  const JsonValue *ordered = object.find("ordered");
  parameter.is_ordered = ordered != nullptr ? ordered->boolean() : !has_text;
  if (parameter.is_ordered && !has_text)
    std::sort(parameter.values.begin(), parameter.values.end(),
              [](const Value &one, const Value &other) {
                return one.number < other.number;
              });
  return parameter;
}

Parameter read_parameter(const JsonValue &member) {
  const std::string &name = member.key();
  if (std::regex_search(name, std::regex(R"(^$|^\d|\W)")))
    member.reject("the name " + excerpt(name) +
                  " must be letters, digits and _, and not start with a digit");
  if (!member.is_object())
    member.reject(excerpt(name) + R"( must be {"values": [...]} or )" +
                  R"({"from": ..., "to": ...})");
  member.allow_only({"values", "ordered", "from", "to", "step", "times"});
  if (member.find("values") != nullptr)
    return read_list(member);
  member.allow_only({"from", "to", "step", "times"});
  return read_range(member);
}

} // namespace

std::string read_word(const JsonValue &value) {
  if (value.is_text())
    return value.text();
  if (!value.is_number())
    value.reject("expected a number, or text in quotes");
  if (std::abs(value.number()) >= first_inexact_number)
    value.reject("a number this large would be rounded: put it in quotes");
  return runtime::decimal_text(value.number());
}

Parameters read_parameters(const JsonValue &object) {
  if (object.members().empty() || object.members().size() > max_parameters)
    object.reject("there must be 1 to " + std::to_string(max_parameters) +
                  " parameters");
  return mapped(object.members(), read_parameter);
}

std::optional<std::size_t> find_parameter(const Parameters &parameters,
                                          std::string_view name) {
  for (std::size_t index = 0; index < parameters.size(); ++index)
    if (parameters[index].name == name)
      return index;
  return std::nullopt;
}

NamedValues values_at(const Parameters &parameters,
                      const runtime::Point &point) {
  NamedValues values;
  for (std::size_t i = 0; i < point.size(); ++i)
    values.emplace_back(parameters[i].name,
                        parameters[i].values[point[i]].text);
  return values;
}

std::string describe(const NamedValues &values) {
  std::string text;
  for (const auto &[name, value] : values)
    text.append(text.empty() ? "" : " ").append(name).append("=").append(value);
  return text;
}

} // namespace apollo::tune
