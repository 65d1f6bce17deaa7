// The record of all runs, which only ever grows. A search has no randomness, so
// to resume it is to start it again and answer from here for as long as
// possible.
#pragma once

#include "search/journal_format.hpp"
#include "store/files.hpp"

#include <iosfwd>
#include <list>

namespace apollo::tune {

class Journal {
public:
  /// Locks and reads the file, if there is one. Throws a StoreError if its runs
  /// are of another command, and tells `notes` of lesser changes.
  Journal(std::string file_name, const Specification &specification,
          bool retries_failures, std::ostream &notes);

  /// The combination's next earlier run, each one once.
  std::optional<RunOutcome> recall(const runtime::Point &point);
  /// On disk when it returns.
  void record(const runtime::Point &point, const RunOutcome &outcome);

private:
  void acquire_lock();
  void compare(const JournalHeading &found, std::ostream &notes) const;
  void index(std::vector<JournalEntry> entries, bool retries_failures);
  TextsByName key_of(const runtime::Point &point) const;
  void open_to_append();

  std::string path;
  const Specification &specification;
  JournalHeading heading;
  std::optional<runtime::FileLock> lock;
  runtime::Descriptor file; ///< Once it has a heading.
  std::map<TextsByName, std::list<RunOutcome>> earlier;
};

} // namespace apollo::tune
