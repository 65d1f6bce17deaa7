#include "store/json.hpp"

#include "support/index_of.hpp"
#include "support/quiet_arithmetic.hpp"
#include "support/scope_exit.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <clocale>
#include <cmath>
#include <set>
#include <sstream>

namespace apollo::runtime {
namespace {

/// Without nlohmann's prefix, and without its unbounded quote of the input.
std::string plain_cause(std::string_view message) {
  message = message.substr(0, message.find("; last read"));
  message = message.substr(0, message.find(" parsing '"));
  for (const std::string_view lead_in : {"] ", " - "})
    if (const auto start = message.find(lead_in); start != message.npos)
      message.remove_prefix(start + lead_in.size());
  return storable_text(message);
}

} // namespace

/// Takes the events of nlohmann's parser, whose own tree keeps no lines.
struct JsonBuilder {
  void build() {
    // The lexer would take it for the end of the file.
    if (const auto zero = content.find('\0'); zero != content.npos)
      throw StoreError(
          file, line_at(zero),
          "a zero byte: the file is damaged, or is not UTF-8 JSON");
    // The lexer converts numbers by the thread's locale.
    static const locale_t classic = ::newlocale(LC_ALL_MASK, "C", nullptr);
    const ScopeExit restore([old = ::uselocale(classic)] { ::uselocale(old); });
    const QuietArithmetic arithmetic;
    nlohmann::json::sax_parse(input, this);
  }

  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_unsigned(std::uint64_t value) { return add(value); }
  bool number_integer(std::int64_t value) {
    return add(static_cast<double>(value));
  }
  bool number_float(double value, const std::string &) { return add(value); }
  bool string(const std::string &value) { return add(stored(value)); }
  bool binary(const nlohmann::json::binary_t &) { reject("it is not JSON"); }
  bool key(const std::string &value) {
    next_name = stored(value);
    return true;
  }
  bool start_array(std::size_t) { return start(JsonValue::Array()); }
  bool start_object(std::size_t) { return start(JsonValue::Object()); }
  bool end_array() {
    open.pop_back();
    return true;
  }
  bool end_object() {
    std::set<std::string_view> names;
    for (const JsonValue &member : open.back()->children)
      if (!names.insert(member.name).second)
        member.reject(excerpt(member.name) + " is given twice");
    return end_array();
  }
  bool parse_error(std::size_t, const std::string &,
                   const std::exception &error) {
    reject("invalid JSON: " + plain_cause(error.what()));
  }

  /// Offsets must not fall. A newline belongs to the line that it ends.
  std::size_t line_at(std::size_t offset) {
    lines += std::count(&content[counted], &content[offset], '\n');
    counted = offset;
    return lines;
  }

  /// Of the last character that the lexer has read.
  std::size_t line() {
    const std::streamoff read =
        input.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return line_at(read - 1);
  }

  [[noreturn]] void reject(const std::string &cause) {
    throw StoreError(file, line(), cause);
  }

  std::string stored(const std::string &text) {
    if (text.size() > most_text_bytes)
      reject("a text of more than " + std::to_string(most_text_bytes) +
             " bytes");
    if (controls == ControlCharacters::respelt)
      return storable_text(text);
    if (std::any_of(text.begin(), text.end(), [](unsigned char byte) {
          return byte < ' ' && byte != '\t' && byte != '\n';
        }))
      reject("a control character other than tab or newline; a backslash is "
             "written \\\\");
    return text;
  }

  bool add(JsonValue::Content parsed) {
    if (++values > most_json_values)
      reject("more than " + std::to_string(most_json_values) + " values");
    JsonValue &value =
        open.empty() ? top : open.back()->children.emplace_back();
    value.file = &file;
    value.first_line = line();
    value.name.swap(next_name);
    value.content = std::move(parsed);
    return true;
  }

  bool start(JsonValue::Content container) {
    if (open.size() == most_json_depth)
      reject("nested more than " + std::to_string(most_json_depth) + " deep");
    add(std::move(container));
    open.push_back(open.empty() ? &top : &open.back()->children.back());
    return true;
  }

  const std::string &file;
  std::string_view content;
  ControlCharacters controls;
  JsonValue &top;
  std::istringstream input{std::string(content)};
  std::size_t counted = 0;
  std::size_t lines = 1;
  std::size_t values = 0;
  std::string next_name{};
  std::vector<JsonValue *> open{};
};

JsonDocument::JsonDocument(std::string path, std::string_view content,
                           const Format &format, ControlCharacters controls)
    : file(std::move(path)) {
  if (content.empty())
    throw StoreError(file, 1, "the file is empty");
  if (content.size() > most_json_bytes)
    throw StoreError(file, "it has more than " +
                               std::to_string(most_json_bytes) + " bytes");
  JsonBuilder{file, content, controls, top}.build();

  const JsonValue *found = top.find("format");
  if (found == nullptr)
    top.reject("it has no \"format\", so it is not " + format.text());
  if (found->text() != format.text())
    found->reject(format.describe_mismatch(found->text()));
}

void JsonValue::reject(const std::string &cause) const {
  throw StoreError(*file, first_line, cause);
}

void JsonValue::check_limit(std::size_t count, std::size_t most,
                            const char *what) const {
  if (count > most)
    reject("more than " + std::to_string(most) + " " + what);
}

template <class Type>
const Type &JsonValue::expect(const char *description) const {
  if (const auto *value = std::get_if<Type>(&content))
    return *value;
  reject((name.empty() ? "expected " : excerpt(name) + " must be ") +
         description);
}

std::size_t JsonValue::among(const Names &names, std::string_view word) const {
  const std::size_t index = index_of(names, word);
  if (index == names.size())
    reject(excerpt(word) + " is not one of \"" + joined(names, "\", \"") + '"');
  return index;
}

void JsonValue::allow_only(const Names &names) const {
  for (const JsonValue &member : members())
    member.among(names, member.name);
}

const JsonValue *JsonValue::find(std::string_view wanted) const {
  for (const JsonValue &member : members())
    if (member.name == wanted &&
        !std::holds_alternative<std::nullptr_t>(member.content))
      return &member;
  return nullptr;
}

const JsonValue &JsonValue::at(std::string_view wanted) const {
  if (const JsonValue *member = find(wanted))
    return *member;
  reject("this object lacks " + excerpt(wanted));
}

const std::vector<JsonValue> &JsonValue::members() const {
  expect<Object>("an object");
  return children;
}

const std::vector<JsonValue> &JsonValue::items() const {
  expect<Array>("an array");
  return children;
}

const std::string &JsonValue::text() const {
  return expect<std::string>("text");
}

double JsonValue::number() const {
  const auto *whole = std::get_if<std::uint64_t>(&content);
  return whole ? static_cast<double>(*whole) : expect<double>("a number");
}

std::uint64_t JsonValue::count() const {
  // Other tools may write 3 as 3.0.
  if (const auto *real = std::get_if<double>(&content);
      real && *real >= 0 && *real <= 0x1p53 && *real == std::floor(*real))
    return static_cast<std::uint64_t>(*real);
  return expect<std::uint64_t>("a whole number, 0 or more");
}

bool JsonValue::boolean() const { return expect<bool>("true or false"); }

} // namespace apollo::runtime
