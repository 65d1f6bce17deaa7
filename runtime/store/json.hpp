// Stored JSON: values that know their line, and a writer.
#pragma once

#include "store/error.hpp"
#include "store/text.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

inline constexpr std::size_t most_json_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t most_json_values = 2'000'000;
inline constexpr std::size_t most_json_depth = 100;

/// A parsed value. Asking it for what it is not throws a StoreError with its
/// file and line. It lives as long as its JsonDocument.
class JsonValue {
public:
  const JsonValue &at(std::string_view wanted) const;
  /// Null if the object has no such member, or it is `null`.
  const JsonValue *find(std::string_view wanted) const;
  /// Of an object, in the file's order. Each has a key().
  const std::vector<JsonValue> &members() const;
  /// Of an array.
  const std::vector<JsonValue> &items() const;
  const std::string &key() const { return name; }

  bool is_text() const { return type == Type::text; }
  const std::string &text() const;
  /// Finite.
  double number() const;
  /// A whole number, not negative.
  std::uint64_t count() const;
  bool boolean() const;

  /// Blames this value's line for an error of meaning.
  [[noreturn]] void reject(const std::string &cause) const;

private:
  friend class JsonBuilder;
  enum class Type : std::uint8_t {
    null,
    boolean,
    count,
    number,
    text,
    array,
    object
  };
  void expect(Type wanted, const char *description) const;

  const std::string *file = nullptr;
  std::uint32_t line = 0;
  Type type = Type::null;
  union {
    std::uint64_t whole = 0;
    double real;
  };
  std::string name;
  std::string characters;
  std::vector<JsonValue> children;
};

/// An object whose `format` member names `format`, within the limits above.
class JsonDocument {
public:
  /// `path` is for messages. Get `content` from read_file(), with
  /// `most_json_bytes`.
  JsonDocument(std::string path, std::string_view content,
               const Format &format);
  JsonDocument(const JsonDocument &) = delete;
  JsonDocument &operator=(const JsonDocument &) = delete;

  const JsonValue &root() const { return top; }

private:
  std::string file;
  JsonValue top;
};

/// Writes an indented object that starts with its `format`:
///   out.key("runs").begin_array().number(1.5).end();
class JsonWriter {
public:
  enum class Layout : std::uint8_t { lines, one_line };

  JsonWriter(std::string file, const Format &format);

  JsonWriter &key(std::string_view name);
  JsonWriter &begin_object(Layout layout = Layout::lines);
  JsonWriter &begin_array(Layout layout = Layout::lines);
  JsonWriter &end();
  /// Writes storable_text(value).
  JsonWriter &text(std::string_view value);
  JsonWriter &number(double value);
  JsonWriter &count(std::uint64_t value);
  JsonWriter &boolean(bool value);

  /// Closes the outermost object. What JsonDocument would refuse (a number
  /// that is not finite, a limit passed) is a StoreError, here or earlier.
  std::string finish();

private:
  struct Level {
    char closer;
    Layout layout;
    bool is_empty;
  };
  void separate();
  JsonWriter &put(std::string_view token);
  JsonWriter &begin(std::string_view opener, char closer, Layout layout);

  std::string file;
  std::string out;
  std::vector<Level> levels;
  std::size_t values = 0;
  bool follows_key = false;
};

} // namespace apollo::runtime
