// Stored JSON, read into values that know their line.
#pragma once

#include "store/error.hpp"
#include "store/text.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace apollo::runtime {

inline constexpr std::size_t most_json_bytes = std::size_t{64} << 20U;
inline constexpr std::size_t most_json_values = 2'000'000;
inline constexpr std::size_t most_json_depth = 100;

using Names = std::vector<std::string_view>;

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
  std::size_t line() const { return first_line; }

  bool is_object() const { return std::holds_alternative<Object>(content); }
  bool is_number() const {
    return std::holds_alternative<double>(content) ||
           std::holds_alternative<std::uint64_t>(content);
  }
  bool is_text() const { return std::holds_alternative<std::string>(content); }
  /// As its document's ControlCharacters say, and so is a key().
  const std::string &text() const;
  /// Finite.
  double number() const;
  /// A whole number, not negative.
  std::uint64_t count() const;
  bool boolean() const;
  /// Which of `names` the text is.
  std::size_t choice(const Names &names) const { return among(names, text()); }
  /// Rejects any other member, for files in which a name may be misspelt.
  void allow_only(const Names &names) const;

  /// Blames this value's line for an error of meaning.
  [[noreturn]] void reject(const std::string &cause) const;
  /// For a mistake inside this text, which it quotes.
  [[noreturn]] void reject_text(const std::string &cause) const {
    reject("in " + excerpt(text()) + ": " + cause);
  }
  /// Rejects it for having more than `most` of `what`.
  void check_limit(std::size_t count, std::size_t most, const char *what) const;

private:
  friend struct JsonBuilder;
  struct Array {};
  struct Object {};
  using Content = std::variant<std::nullptr_t, bool, std::uint64_t, double,
                               std::string, Array, Object>;
  template <class Type> const Type &expect(const char *description) const;
  std::size_t among(const Names &names, std::string_view word) const;

  const std::string *file = nullptr;
  std::size_t first_line = 0;
  std::string name;
  Content content;
  std::vector<JsonValue> children;
};

/// Whether text is as storable_text() gives it, or as the file has it. Then
/// those that JSON must escape, but for tab and newline, are an error.
enum class ControlCharacters : std::uint8_t { respelt, refused };

/// An object whose `format` member names `format`, within the limits above.
class JsonDocument {
public:
  /// `path` is for messages. Get `content` from read_file(), with
  /// `most_json_bytes`.
  JsonDocument(std::string path, std::string_view content, const Format &format,
               ControlCharacters controls = ControlCharacters::respelt);
  JsonDocument(const JsonDocument &) = delete;
  JsonDocument &operator=(const JsonDocument &) = delete;

  const JsonValue &root() const { return top; }

private:
  std::string file;
  JsonValue top;
};

} // namespace apollo::runtime
