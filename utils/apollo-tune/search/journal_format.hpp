// The lines of a journal: a heading, and then one for each run.
#pragma once

#include "process/outcome.hpp"
#include "search/specification.hpp"

#include <map>

namespace apollo::tune {

inline constexpr runtime::Format journal_format{"apollo-journal", 1};

using TextsByName = std::map<std::string, std::string>;

/// What the runs of a journal have in common.
struct JournalHeading {
  std::string machine;
  /// A fingerprint of each part of the specification, by its name there.
  TextsByName parts;
};

struct JournalEntry {
  TextsByName values; ///< By parameter.
  RunOutcome outcome;
};

struct JournalContent {
  std::optional<JournalHeading> heading; ///< Unless the journal is empty.
  std::vector<JournalEntry> entries;
  /// At the end, of a line whose writing was cut short.
  std::size_t torn_bytes = 0;
};

JournalHeading make_heading(const Specification &specification,
                            std::string machine);

/// With their newline.
std::string journal_line(const JournalHeading &heading);
std::string journal_line(const JournalEntry &entry);

/// Throws a StoreError with the line of any other damage.
JournalContent parse_journal(std::string_view content, const std::string &path);

} // namespace apollo::tune
