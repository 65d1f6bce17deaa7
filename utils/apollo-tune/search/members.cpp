#include "search/members.hpp"

#include "search/numbers.hpp"

#include <algorithm>
#include <cmath>

namespace apollo::tune {
namespace {

std::size_t index_among(const Names &names, std::string_view name,
                        const runtime::JsonValue &source) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end())
    return static_cast<std::size_t>(found - names.begin());
  std::string list;
  for (const std::string_view known : names)
    list += (list.empty() ? "" : ", ") + runtime::excerpt(known);
  source.reject(runtime::excerpt(name) + " is not one of " + list);
}

} // namespace

void reject_in(const runtime::JsonValue &source, const std::string &cause) {
  source.reject("in " + runtime::excerpt(source.text()) + ": " + cause);
}

void allow_members(const runtime::JsonValue &object, const Names &known) {
  for (const runtime::JsonValue &member : object.members())
    index_among(known, member.key(), member);
}

std::size_t read_choice(const runtime::JsonValue &value, const Names &choices) {
  return index_among(choices, value.text(), value);
}

std::string read_word(const runtime::JsonValue &value) {
  if (value.is_text())
    return value.text();
  double number = 0;
  try {
    number = value.number();
  } catch (const runtime::StoreError &) {
    value.reject("expected a number, or text in quotes");
  }
  if (std::abs(number) >= first_inexact_number)
    value.reject("a number this large would be rounded: put it in quotes");
  return decimal_text(number);
}

} // namespace apollo::tune
