#include "search/journal.hpp"

#include "store/machine.hpp"
#include "terminal/table.hpp"

#include <filesystem>
#include <ostream>

#include <fcntl.h>
#include <unistd.h>

namespace apollo::tune {
namespace {

constexpr std::uint64_t max_journal_bytes = std::uint64_t{1} << 30U;
/// Long enough for the monitor of a killed search to end its command.
constexpr std::chrono::seconds lock_timeout(4);

} // namespace

Journal::Journal(std::string file_name, const Specification &specification,
                 bool retries_failures, std::ostream &notes)
    : path(std::move(file_name)), specification(specification),
      heading(make_heading(specification, runtime::machine_key(1))) {
  acquire_lock();
  const std::string text =
      runtime::read_file_if_present(path, max_journal_bytes).value_or("");
  JournalContent content = parse_journal(text, path);
  if (!content.heading)
    return;
  compare(*content.heading, notes);

  open_to_append();
  if (content.torn_bytes > 0) {
    notes << "warning: " << printable(path)
          << ": dropping its last line, which was cut short\n";
    if (::ftruncate(file.get(),
                    static_cast<off_t>(text.size() - content.torn_bytes)) != 0)
      runtime::throw_errno(path, "cannot write it");
  } else if (text.back() != '\n') {
    file.write_all("\n", path);
  }
  notes << "Resuming from " << printable(path) << ", which holds "
        << content.entries.size() << " runs.\n";
  index(std::move(content.entries), retries_failures);
}

void Journal::acquire_lock() {
  // A link must lead to the same lock as the file.
  std::error_code error;
  const auto target = std::filesystem::canonical(path, error);
  try {
    lock.emplace(error ? path : target.string(), lock_timeout);
  } catch (const runtime::StoreError &failure) {
    if (!runtime::starts_with(failure.cause, "another process"))
      throw;
    throw runtime::StoreError(path, "another search is using it; wait for "
                                    "that, or name another with --journal");
  }
}

void Journal::compare(const JournalHeading &found, std::ostream &notes) const {
  const auto has_changed = [&](const char *part) {
    const auto previous = found.parts.find(part);
    return previous == found.parts.end() ||
           previous->second != heading.parts.at(part);
  };
  for (const char *part : {"command", "environment", "cost"})
    if (has_changed(part))
      throw runtime::StoreError(
          path, runtime::excerpt(part) + " in " + specification.path +
                    " has changed since these runs; name a new journal with "
                    "--journal, or move this one away");
  for (const char *part : {"parameters", "constraints"})
    if (has_changed(part))
      notes << "warning: " << printable(path) << ": the " << part
            << " have changed since it began; its runs count where their "
               "values still apply\n";
  if (found.machine != heading.machine)
    notes << "warning: " << printable(path)
          << ": it began on another kind of machine, "
          << printable(found.machine) << '\n';
}

void Journal::index(std::vector<JournalEntry> entries, bool retries_failures) {
  using Kind = RunOutcome::Kind;
  for (auto &[values, outcome] : entries) {
    auto &runs = earlier[std::move(values)];
    // A run that follows a failure has tried it again, and replaces it.
    if (!runs.empty() && runs.back().kind != Kind::measured)
      runs.pop_back();
    const bool has_more_time =
        outcome.kind == Kind::timed_out &&
        (!specification.timeout || *specification.timeout > outcome.number);
    if (outcome.kind == Kind::measured || !(retries_failures || has_more_time))
      runs.push_back(std::move(outcome));
  }
}

TextsByName Journal::key_of(const runtime::Point &point) const {
  TextsByName key;
  for (const auto &[name, text] : values_at(specification.parameters, point))
    key[name] = runtime::storable_text(text);
  return key;
}

std::optional<RunOutcome> Journal::recall(const runtime::Point &point) {
  const auto found = earlier.find(key_of(point));
  if (found == earlier.end() || found->second.empty())
    return std::nullopt;
  RunOutcome outcome = std::move(found->second.front());
  found->second.pop_front();
  return outcome;
}

void Journal::record(const runtime::Point &point, const RunOutcome &outcome) {
  if (!file) {
    runtime::replace_file(path, journal_line(heading));
    open_to_append();
  }
  file.write_all(journal_line(JournalEntry{key_of(point), outcome}), path);
  file.synchronise(path);
}

void Journal::open_to_append() {
  file = runtime::Descriptor(
      ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file)
    runtime::throw_errno(path, "cannot write it");
}

} // namespace apollo::tune
