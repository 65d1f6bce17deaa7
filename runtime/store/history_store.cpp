#include "store/history_store.hpp"

#include "store/files.hpp"
#include "store/fingerprint.hpp"
#include "store/json.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace apollo::runtime {
namespace {

SubjectKey stored_key(const SubjectKey &subject) {
  return {storable_text(subject.id), storable_text(subject.version)};
}

/// Nothing may be written that the next reader would refuse.
std::optional<Record> storable_record(Record given) {
  Record record{std::move(given.problem), storable_text(given.winner), {}};
  record.problem.tag = storable_text(record.problem.tag);
  std::map<std::string, Timing> by_name;
  for (Timing &timing : given.timings) {
    timing.alternative = storable_text(timing.alternative);
    if (timing.measurements > 0 && std::isfinite(timing.cost) &&
        timing.cost > 0)
      by_name.emplace(timing.alternative, timing);
  }
  for (auto &[name, timing] : by_name)
    record.timings.push_back(std::move(timing));

  const auto &coordinates = record.problem.coordinates;
  if (by_name.count(record.winner) == 0 ||
      coordinates.size() > most_coordinates ||
      !std::all_of(coordinates.begin(), coordinates.end(),
                   [](double value) { return std::isfinite(value); }))
    return std::nullopt;
  return record;
}

/// What a record adds to the one that this process has saved before.
std::optional<Record> added_since(const Record &record, const Record &saved) {
  Record added{record.problem, record.winner, {}};
  for (Timing timing : record.timings) {
    const Timing *before = saved.timing_of(timing.alternative);
    if (before != nullptr && before->measurements <= timing.measurements)
      timing.measurements -= before->measurements;
    if (timing.measurements > 0)
      added.timings.push_back(std::move(timing));
  }
  if (added.timings.empty() && record.winner == saved.winner)
    return std::nullopt;
  if (added.timing_of(added.winner) == nullptr)
    added.timings.push_back(
        {added.winner, record.timing_of(added.winner)->cost, 1});
  return added;
}

/// Joins `added` with the records of its problems, and puts those first.
void merge_records(std::vector<Record> &records,
                   std::map<Problem, Record> added) {
  std::vector<Record> older;
  for (Record &record : records) {
    if (const auto found = added.find(record.problem); found != added.end()) {
      record.absorb(found->second);
      found->second = std::move(record);
    } else {
      older.push_back(std::move(record));
    }
  }
  records.clear();
  for (auto &[problem, record] : added)
    records.push_back(std::move(record));
  std::move(older.begin(), older.end(), std::back_inserter(records));
}

/// Likewise.
void merge_subjects(std::vector<StoredSubject> &subjects,
                    const RecordIndex &added) {
  std::map<SubjectKey, std::vector<Record>> touched;
  std::vector<StoredSubject> older;
  for (StoredSubject &subject : subjects) {
    if (added.count(subject.key) != 0)
      touched[subject.key] = std::move(subject.records);
    else
      older.push_back(std::move(subject));
  }
  subjects.clear();
  for (const auto &[key, records] : added) {
    subjects.push_back({key, std::move(touched[key])});
    merge_records(subjects.back().records, records);
  }
  std::move(older.begin(), older.end(), std::back_inserter(subjects));
}

} // namespace

HistoryStore::HistoryStore(std::string folder, const std::string &machine,
                           Warn warn)
    : folder(std::move(folder)), machine(storable_text(machine)),
      path(this->folder + "/history-" + fingerprint(this->machine) + ".json"),
      warn(std::move(warn)) {}

HistoryFile HistoryStore::read() const {
  const auto json = read_file_if_present(path, most_json_bytes);
  HistoryFile file =
      json ? parse_history(*json, path) : HistoryFile{machine, {}};
  if (file.machine != machine)
    throw StoreError(path,
                     "it belongs to another machine, " + excerpt(file.machine));
  return file;
}

RecordIndex &HistoryStore::read_once() {
  if (loaded)
    return *loaded;
  RecordIndex index;
  try {
    for (const auto &[key, records] : read().subjects)
      for (const Record &record : records)
        index[key].emplace(record.problem, record);
  } catch (const StoreError &error) {
    warn_once(error, "tuning from scratch, and leaving it as it is");
  }
  return loaded.emplace(std::move(index));
}

RecordIndex HistoryStore::unsaved_records() {
  RecordIndex all;
  for (const auto &[key, records] : held)
    for (const auto &[problem, record] : records)
      if (auto added = added_since(record, saved[key][problem]))
        all[key].emplace(problem, std::move(*added));
  return all;
}

void HistoryStore::warn_once(const StoreError &error, const char *consequence) {
  if (!std::exchange(has_warned, true))
    warn(std::string(error.what()) + "; " + consequence);
}

History HistoryStore::load(const SubjectKey &subject) {
  const std::lock_guard lock(mutex);
  const SubjectKey key = stored_key(subject);
  std::vector<Record> records;
  for (const auto &[problem, record] : read_once()[key])
    records.push_back(record);
  merge_records(records, of_job[key]);
  return History(std::move(records));
}

void HistoryStore::remember(const SubjectKey &subject, Record record) {
  if (const auto storable = storable_record(std::move(record))) {
    const std::lock_guard lock(mutex);
    held[stored_key(subject)][storable->problem] = *storable;
  }
}

void HistoryStore::save() {
  const std::lock_guard lock(mutex);
  const RecordIndex added = unsaved_records();
  if (added.empty())
    return;
  try {
    make_folder(folder);
    const FileLock file_lock(path);
    HistoryFile file = read();
    merge_subjects(file.subjects, added);
    replace_file(path, history_json(file, path));
    saved = held;
  } catch (const StoreError &error) {
    warn_once(error, "this run's history is not saved");
  }
}

RecordIndex HistoryStore::stored() {
  const std::lock_guard lock(mutex);
  return read_once();
}

void HistoryStore::set_stored(RecordIndex records) {
  const std::lock_guard lock(mutex);
  loaded = std::move(records);
}

RecordIndex HistoryStore::unsaved() {
  const std::lock_guard lock(mutex);
  return unsaved_records();
}

void HistoryStore::mark_saved() {
  const std::lock_guard lock(mutex);
  saved = held;
}

void HistoryStore::add_job_records(const RecordIndex &findings) {
  const std::lock_guard lock(mutex);
  for (const auto &[key, records] : findings)
    for (const auto &[problem, record] : records)
      of_job[key][problem] = record;
}

} // namespace apollo::runtime
