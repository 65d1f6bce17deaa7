// Builds JsonValues from nlohmann's events, since its own tree keeps no lines.
#include "store/json.hpp"

#include "support/quiet_arithmetic.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <clocale>

namespace apollo::runtime {
namespace {

/// The lexer converts numbers by the thread's locale.
class ClassicLocale {
public:
  ClassicLocale() {
    static const locale_t classic = ::newlocale(LC_ALL_MASK, "C", nullptr);
    previous = ::uselocale(classic);
  }
  ClassicLocale(const ClassicLocale &) = delete;
  ClassicLocale &operator=(const ClassicLocale &) = delete;
  ~ClassicLocale() { ::uselocale(previous); }

private:
  locale_t previous;
};

/// An input iterator that tells how far the lexer has read.
struct WatchedIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char *;
  using reference = const char &;

  reference operator*() const { return *at; }
  WatchedIterator &operator++() {
    *reached = at++;
    return *this;
  }
  bool operator==(const WatchedIterator &other) const { return at == other.at; }
  bool operator!=(const WatchedIterator &other) const { return at != other.at; }

  const char *at;
  const char **reached;
};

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

class JsonBuilder {
public:
  JsonBuilder(const std::string &file, std::string_view content, JsonValue &top)
      : file(file), content(content), top(top), counted(content.data()),
        reached(counted) {}

  void build() {
    // The lexer would take it for the end of the file.
    if (const auto zero = content.find('\0'); zero != content.npos) {
      reached += zero;
      reject("a zero byte: the file is damaged, or is not UTF-8 JSON");
    }
    const ClassicLocale locale;
    const QuietArithmetic arithmetic;
    const char *first = content.data();
    nlohmann::json::sax_parse(WatchedIterator{first, &reached},
                              WatchedIterator{first + content.size(), &reached},
                              this);
  }

  bool null() {
    add(Type::null);
    return true;
  }
  bool boolean(bool value) {
    add(Type::boolean).whole = value;
    return true;
  }
  bool number_unsigned(std::uint64_t value) {
    add(Type::count).whole = value;
    return true;
  }
  bool number_integer(std::int64_t value) {
    return number_float(static_cast<double>(value), {});
  }
  bool number_float(double value, const std::string &) {
    add(Type::number).real = value;
    return true;
  }
  bool string(const std::string &value) {
    add(Type::text).characters = stored(value);
    return true;
  }
  bool key(const std::string &value) {
    next_name = stored(value);
    return true;
  }
  bool start_object(std::size_t) { return start(Type::object); }
  bool start_array(std::size_t) { return start(Type::array); }
  bool end_object() {
    reject_repeated_names(*open.back());
    return end_array();
  }
  bool end_array() {
    open.pop_back();
    return true;
  }
  bool binary(const nlohmann::json::binary_t &) { reject("it is not JSON"); }
  bool parse_error(std::size_t, const std::string &,
                   const std::exception &error) {
    reject("invalid JSON: " + plain_cause(error.what()));
  }

private:
  using Type = JsonValue::Type;

  /// Of the last character read. A newline belongs to the line that it ends.
  std::uint32_t line() {
    lines += std::count(counted, reached, '\n');
    counted = reached;
    return lines;
  }

  [[noreturn]] void reject(const std::string &cause) {
    throw StoreError(file, line(), cause);
  }

  std::string stored(const std::string &text) {
    if (text.size() > most_text_bytes)
      reject("a text of more than " + std::to_string(most_text_bytes) +
             " bytes");
    return is_storable(text) ? text : storable_text(text);
  }

  JsonValue &add(Type type) {
    if (++values > most_json_values)
      reject("more than " + std::to_string(most_json_values) + " values");
    JsonValue &value =
        open.empty() ? top : open.back()->children.emplace_back();
    value.file = &file;
    value.line = line();
    value.type = type;
    value.name.swap(next_name);
    return value;
  }

  bool start(Type type) {
    if (open.size() == most_json_depth)
      reject("nested more than " + std::to_string(most_json_depth) + " deep");
    open.push_back(&add(type));
    return true;
  }

  static void reject_repeated_names(const JsonValue &object) {
    std::vector<std::pair<std::string_view, const JsonValue *>> names;
    names.reserve(object.children.size());
    for (const JsonValue &member : object.children)
      names.emplace_back(member.name, &member);
    std::sort(names.begin(), names.end());
    for (std::size_t index = 1; index < names.size(); ++index)
      if (const auto &[name, member] = names[index];
          name == names[index - 1].first)
        member->reject(excerpt(name) + " is given twice");
  }

  const std::string &file;
  std::string_view content;
  JsonValue &top;
  const char *counted;
  const char *reached;
  std::uint32_t lines = 1;
  std::size_t values = 0;
  std::string next_name;
  std::vector<JsonValue *> open;
};

JsonDocument::JsonDocument(std::string path, std::string_view content,
                           const Format &format)
    : file(std::move(path)) {
  if (content.empty())
    throw StoreError(file, 1, "the file is empty");
  if (content.size() > most_json_bytes)
    throw StoreError(file, "it has more than " +
                               std::to_string(most_json_bytes) + " bytes");
  JsonBuilder(file, content, top).build();

  const JsonValue *found = top.find("format");
  if (found == nullptr)
    top.reject("it has no \"format\", so it is not " + format.text());
  if (const auto objection = format.objection_to(found->text());
      !objection.empty())
    found->reject(objection);
}

} // namespace apollo::runtime
