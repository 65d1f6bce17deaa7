#include "store/json.hpp"

#include <cmath>

namespace apollo::runtime {

void JsonValue::reject(const std::string &cause) const {
  throw StoreError(*file, line, cause);
}

void JsonValue::expect(Type wanted, const char *description) const {
  if (type != wanted)
    reject((name.empty() ? "expected " : excerpt(name) + " must be ") +
           description);
}

const JsonValue *JsonValue::find(std::string_view wanted) const {
  for (const JsonValue &member : members())
    if (member.name == wanted)
      return member.type == Type::null ? nullptr : &member;
  return nullptr;
}

const JsonValue &JsonValue::at(std::string_view wanted) const {
  const JsonValue *member = find(wanted);
  if (member == nullptr)
    reject("this object lacks " + excerpt(wanted));
  return *member;
}

const std::vector<JsonValue> &JsonValue::members() const {
  expect(Type::object, "an object");
  return children;
}

const std::vector<JsonValue> &JsonValue::items() const {
  expect(Type::array, "an array");
  return children;
}

const std::string &JsonValue::text() const {
  expect(Type::text, "text");
  return characters;
}

double JsonValue::number() const {
  if (type == Type::count)
    return static_cast<double>(whole);
  expect(Type::number, "a number");
  return real;
}

std::uint64_t JsonValue::count() const {
  // Other tools may write 3 as 3.0.
  if (type == Type::number && real >= 0 && real <= 0x1p53 &&
      real == std::floor(real))
    return static_cast<std::uint64_t>(real);
  expect(Type::count, "a whole number, 0 or more");
  return whole;
}

bool JsonValue::boolean() const {
  expect(Type::boolean, "true or false");
  return whole != 0;
}

} // namespace apollo::runtime
