// What to tune and how, as the user wrote it. docs/reference/formats.md has the
// format.
#pragma once

#include "search/constraint.hpp"
#include "search/cost_reader.hpp"
#include "search/word.hpp"
#include "tuning/search/search.hpp"

namespace apollo::tune {

inline constexpr runtime::Format specification_format{"apollo-search", 1};

/// In the order of SearchMethod.
inline const runtime::Names method_names{"brute-force", "attribute",
                                         "factorial"};

inline std::string_view name_of(runtime::SearchMethod method) {
  return method_names[static_cast<std::size_t>(method)];
}

/// Of runs, in a budget or as repeats.
inline constexpr int max_count = 1'000'000'000;

struct CostRule {
  enum class Source : std::uint8_t { wall_time, output, errors, file };
  Source source = Source::wall_time;
  std::optional<Word> file;
  std::optional<CostPattern> pattern;
  bool maximises = false;
};

struct Specification {
  std::string path;
  Parameters parameters;
  std::vector<Constraint> constraints;
  std::vector<Word> command;
  std::vector<std::pair<std::string, Word>> environment;
  CostRule cost;
  std::optional<runtime::SearchMethod> method;
  std::optional<std::size_t> budget; ///< In runs.
  std::size_t repeats = 1;
  std::optional<double> timeout; ///< In seconds.

  // For mistakes that show only later.
  std::size_t command_line = 0;
  std::size_t space_line = 0;
};

/// Throws a StoreError with the line of the first mistake.
Specification parse_specification(std::string_view content,
                                  const std::string &path);

} // namespace apollo::tune
