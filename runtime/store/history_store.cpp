#include "store/history_store.hpp"

#include "store/files.hpp"
#include "store/fingerprint.hpp"
#include "store/history_file.hpp"
#include "store/json.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

namespace apollo::runtime {
namespace {

using StoredKey = std::pair<std::string, std::string>;
using HeldRecords = std::map<StoredKey, std::map<Problem, Record>>;

StoredKey stored_key(const SubjectKey &subject) {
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
std::optional<Record> news_in(const Record &record, const Record &saved) {
  Record news{record.problem, record.winner, {}};
  for (Timing timing : record.timings) {
    const Timing *before = saved.timing_of(timing.alternative);
    if (before != nullptr && before->measurements <= timing.measurements)
      timing.measurements -= before->measurements;
    if (timing.measurements > 0)
      news.timings.push_back(std::move(timing));
  }
  if (news.timings.empty() && record.winner == saved.winner)
    return std::nullopt;
  if (news.timing_of(news.winner) == nullptr)
    news.timings.push_back(
        {news.winner, record.timing_of(news.winner)->cost, 1});
  return news;
}

std::vector<Record> merge_records(std::vector<Record> stored,
                                  std::map<Problem, Record> held) {
  std::vector<Record> older;
  for (Record &record : stored) {
    if (const auto found = held.find(record.problem); found != held.end()) {
      record.absorb(found->second);
      found->second = std::move(record);
    } else {
      older.push_back(std::move(record));
    }
  }
  std::vector<Record> merged;
  merged.reserve(held.size() + older.size());
  for (auto &[problem, record] : held)
    merged.push_back(std::move(record));
  std::move(older.begin(), older.end(), std::back_inserter(merged));
  return merged;
}

void merge_subjects(std::vector<StoredSubject> &subjects,
                    const HeldRecords &held) {
  std::map<StoredKey, std::vector<Record>> touched;
  std::vector<StoredSubject> older;
  for (StoredSubject &subject : subjects) {
    if (StoredKey key{subject.id, subject.version}; held.count(key) != 0)
      touched[std::move(key)] = std::move(subject.records);
    else
      older.push_back(std::move(subject));
  }
  subjects.clear();
  for (const auto &[key, records] : held)
    subjects.push_back({key.first, key.second,
                        merge_records(std::move(touched[key]), records)});
  std::move(older.begin(), older.end(), std::back_inserter(subjects));
}

} // namespace

struct HistoryStore::State {
  HistoryFile read() const {
    const auto json = read_file_if_present(path, most_json_bytes);
    HistoryFile file =
        json ? parse_history(*json, path) : HistoryFile{machine, {}};
    if (file.machine != machine)
      throw StoreError(path, "it belongs to another machine, " +
                                 excerpt(file.machine));
    return file;
  }

  void read_once() {
    if (std::exchange(has_read, true))
      return;
    try {
      for (auto &[id, version, records] : read().subjects)
        loaded[{id, version}] = std::move(records);
    } catch (const StoreError &error) {
      complain(error, "tuning from scratch, and leaving it as it is");
    }
  }

  HeldRecords unsaved() {
    HeldRecords all;
    for (const auto &[key, records] : held)
      for (const auto &[problem, record] : records)
        if (auto news = news_in(record, saved[key][problem]))
          all[key].emplace(problem, std::move(*news));
    return all;
  }

  void complain(const StoreError &error, const char *consequence) {
    if (!std::exchange(has_warned, true))
      warn(std::string(error.what()) + "; " + consequence);
  }

  std::string folder;
  std::string path;
  std::string machine;
  Warn warn;
  std::mutex mutex;
  bool has_read = false;
  bool has_warned = false;
  std::map<StoredKey, std::vector<Record>> loaded;
  HeldRecords heard;
  HeldRecords held;
  HeldRecords saved;
};

HistoryStore::HistoryStore(std::string folder, std::string machine, Warn warn)
    : state(std::make_unique<State>()) {
  // The application may change its folder before it ends.
  std::error_code error;
  const auto absolute = std::filesystem::absolute(folder, error);
  state->folder = error ? std::move(folder) : absolute.string();
  state->machine =
      is_storable(machine) ? std::move(machine) : storable_text(machine);
  state->path =
      state->folder + "/history-" + fingerprint(state->machine) + ".json";
  state->warn = std::move(warn);
}

HistoryStore::~HistoryStore() = default;

History HistoryStore::load(const SubjectKey &subject) {
  const std::lock_guard lock(state->mutex);
  state->read_once();
  const StoredKey key = stored_key(subject);
  std::vector<Record> records;
  if (const auto found = state->loaded.find(key); found != state->loaded.end())
    records = found->second;
  if (const auto found = state->heard.find(key); found != state->heard.end())
    records = merge_records(std::move(records), found->second);
  return History(std::move(records));
}

void HistoryStore::remember(const SubjectKey &subject, Record record) {
  auto storable = storable_record(std::move(record));
  if (!storable)
    return;
  const std::lock_guard lock(state->mutex);
  Record &held = state->held[stored_key(subject)][storable->problem];
  held = std::move(*storable);
}

void HistoryStore::save() {
  const std::lock_guard lock(state->mutex);
  const HeldRecords news = state->unsaved();
  if (news.empty())
    return;
  try {
    make_folder(state->folder);
    const FileLock file_lock(state->path);
    HistoryFile file = state->read();
    merge_subjects(file.subjects, news);
    replace_file(state->path, history_json(file, state->path));
    state->saved = state->held;
  } catch (const StoreError &error) {
    state->complain(error, "this run's history is not saved");
  }
}

HistoryFile HistoryStore::stored() {
  const std::lock_guard lock(state->mutex);
  state->read_once();
  HistoryFile file{state->machine, {}};
  for (const auto &[key, records] : state->loaded)
    file.subjects.push_back({key.first, key.second, records});
  return file;
}

void HistoryStore::provide(const HistoryFile &stored) {
  const std::lock_guard lock(state->mutex);
  state->has_read = true;
  for (const auto &[id, version, records] : stored.subjects)
    state->loaded[{id, version}] = records;
}

HistoryFile HistoryStore::unsaved() {
  const std::lock_guard lock(state->mutex);
  HistoryFile file{state->machine, {}};
  merge_subjects(file.subjects, state->unsaved());
  return file;
}

void HistoryStore::mark_saved() {
  const std::lock_guard lock(state->mutex);
  state->saved = state->held;
}

void HistoryStore::hear(const HistoryFile &findings) {
  const std::lock_guard lock(state->mutex);
  for (const auto &[id, version, records] : findings.subjects)
    for (const Record &record : records)
      state->heard[{id, version}][record.problem] = record;
}

} // namespace apollo::runtime
