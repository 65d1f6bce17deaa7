#include "function_set/catalogue.hpp"

#include "store/fingerprint.hpp"
#include "store/text.hpp"
#include "support/settings.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <stdexcept>
#include <utility>

namespace apollo::runtime {
namespace {

using MaybeValue = std::optional<FeatureValue>;

bool is_text_value(const MaybeValue &value) {
  return value && std::holds_alternative<std::string>(*value);
}

/// Appends the index of each alternative's value to its point.
Attribute index_values(const std::string &name,
                       const std::vector<MaybeValue> &values,
                       std::vector<Point> &points) {
  std::map<MaybeValue, std::size_t> indices;
  for (const MaybeValue &value : values)
    if (!is_text_value(value))
      indices.try_emplace(value);
  std::size_t others = 0;
  for (auto &[value, index] : indices)
    index = others++;
  for (std::size_t i = 0; i < values.size(); ++i)
    points[i].push_back(
        indices.try_emplace(values[i], indices.size()).first->second);
  return {name, indices.size(), indices.size() == others};
}

std::string delimited(const std::string &text) {
  return std::to_string(text.size()) + ":" + text;
}

void check_name(const char *of_what, const std::string &name) {
  if (name.empty() || !is_storable(name))
    throw std::invalid_argument(std::string("apollo: the name of ") + of_what +
                                " must be 1 to " +
                                std::to_string(most_text_bytes) +
                                " bytes of UTF-8, not " + excerpt(name));
}

} // namespace

Catalogue::Catalogue(std::string name, TuningMethod method, std::string version)
    : set_name(std::move(name)), method(method), version(std::move(version)) {
  check_name("a function set", set_name);
}

void Catalogue::add(const std::string &name, Attributes attributes) {
  check_name("an alternative", name);
  for (const auto &[attribute, value] : attributes) {
    check_name("an attribute", attribute);
    if (const auto *number = std::get_if<double>(&value);
        number != nullptr && std::isnan(*number))
      throw std::invalid_argument("apollo: the attribute " +
                                  excerpt(attribute) + " of " + excerpt(name) +
                                  " is not a number");
  }
  if (!by_name.emplace(name, std::move(attributes)).second)
    throw std::invalid_argument("apollo: two alternatives are called " +
                                excerpt(name));
  in_order.push_back(name);
}

Tunable Catalogue::tunable() const {
  Tunable tunable;
  Subject &subject = tunable.subject;
  subject.kernel = "f" + fingerprint(set_name);
  subject.body_hash = "b" + fingerprint(fingerprint(version) + signature());
  subject.location = subject.func = set_name;
  subject.default_variant = in_order.front();
  for (const std::string &name : in_order)
    tunable.alternatives.push_back({name});
  if (method == TuningMethod::online || settings().mode != Mode::tune)
    return tunable;

  const auto searched_by = [&](SearchMethod search, const char *tag) {
    // Who asks for brute force does not want a quicker search's old answer.
    tunable.tag = tag;
    tunable.searched = Tunable::Searched{space(), search};
    return std::move(tunable);
  };
  if (method == TuningMethod::by_attribute)
    return searched_by(SearchMethod::by_attribute, "by_attribute");
  if (method == TuningMethod::factorial)
    return searched_by(SearchMethod::factorial, "factorial");
  return searched_by(SearchMethod::brute_force, "brute_force");
}

std::string Catalogue::signature() const {
  std::string text;
  for (const auto &[name, attributes] : by_name) {
    text += "\n" + delimited(name);
    for (const auto &[attribute, value] : attributes) {
      const auto *number = std::get_if<double>(&value);
      text += " " + delimited(attribute) + "=" +
              (number != nullptr ? number_text(*number)
                                 : delimited(std::get<std::string>(value)));
    }
  }
  return text;
}

Space Catalogue::space() const {
  std::map<std::string, std::vector<MaybeValue>> columns;
  for (std::size_t i = 0; i < in_order.size(); ++i)
    for (const auto &[attribute, value] : by_name.at(in_order[i]))
      columns.try_emplace(attribute, in_order.size()).first->second[i] = value;

  std::vector<Attribute> attributes;
  attributes.reserve(columns.size() + 1);
  std::vector<Point> points(in_order.size());
  for (const auto &[name, values] : columns)
    attributes.push_back(index_values(name, values, points));

  std::map<Point, std::size_t> twins;
  std::size_t most_twins = 1;
  for (Point &point : points) {
    const std::size_t earlier = twins[point]++;
    point.push_back(earlier);
    most_twins = std::max(most_twins, earlier + 1);
  }
  attributes.push_back({"", most_twins, false});
  return {std::move(attributes), std::move(points)};
}

} // namespace apollo::runtime
