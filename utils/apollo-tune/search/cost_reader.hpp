// Finds a run's cost in what the command printed or wrote.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <regex.h>

namespace apollo::tune {

/// A cost, or why there is none.
using CostOrCause = std::variant<double, std::string>;

/// A POSIX extended regular expression. std::regex would overflow the stack on
/// a long line.
class CostPattern {
public:
  /// Throws std::invalid_argument with the cause.
  explicit CostPattern(const std::string &text);

  /// From its first group, or else the whole match. Nothing without a match.
  std::optional<CostOrCause> apply(const std::string &line) const;
  const std::string &text() const { return written; }

private:
  std::string written;
  std::shared_ptr<regex_t> compiled;
};

/// Takes any amount of text in pieces, and keeps only the last line that
/// matches. Without a pattern, that is the last line that is not blank.
class CostReader {
public:
  explicit CostReader(std::optional<CostPattern> pattern)
      : pattern(std::move(pattern)) {}

  void feed(std::string_view piece);
  /// `place` names the text in a cause.
  CostOrCause finish(const std::string &place);

private:
  void end_line();

  std::optional<CostPattern> pattern;
  std::string line;
  bool is_too_long = false;
  std::optional<CostOrCause> found;
};

/// The file in which a run leaves its cost. An earlier run's must never be
/// taken for it, and it is not for Apollo to delete.
class CostFile {
public:
  /// Before the run.
  explicit CostFile(std::string name);
  /// After it.
  CostOrCause read(CostReader &reader) const;

private:
  std::optional<std::filesystem::file_time_type> last_written() const;

  std::string path;
  std::optional<std::filesystem::file_time_type> before;
};

} // namespace apollo::tune
