// Keeps histories in a folder that many processes may share, one file for each
// machine key.
#pragma once

#include "store/error.hpp"
#include "store/history_file.hpp"
#include "tuning/history.hpp"

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace apollo::runtime {

using RecordIndex = std::map<SubjectKey, std::map<Problem, Record>>;
using RecordsByMachine = std::map<std::string, RecordIndex>;

/// Thread-safe. A file that cannot be read or written gets one warning; no
/// member throws over it.
class HistoryStore {
public:
  using Warn = std::function<void(const std::string &)>;

  /// Touches no file yet. `machine` comes from machine_key().
  HistoryStore(std::string folder, const std::string &machine, Warn warn);

  /// What the file held at the first call, which reads it for all subjects, and
  /// the job's records. Works out the reaches, so keep the result.
  History load(const SubjectKey &subject);

  /// Holds a record for save(), in place of one held for the same problem. Give
  /// only what this run measured: save() joins it with what is stored. Timings
  /// without a measurement or a positive, finite cost are left out, and so is a
  /// record whose winner then has none.
  void remember(const SubjectKey &subject, Record record);

  /// Merges the held records into the file, under a lock and with one write.
  /// Measurements that an earlier call saved are not counted again, and with
  /// no others it does nothing. The destructor does not call it.
  void save();

  // For processes that let one of them read and write the file for all.

  /// The file's content, from the same reading as load().
  RecordIndex stored();
  /// Takes the place of reading the file.
  void set_stored(RecordIndex records);
  /// What save() would merge into the file.
  RecordIndex unsaved();
  /// Another process has saved that.
  void mark_saved();
  /// What all have found in this run. Each replaces the last for its problem.
  void add_job_records(const RecordIndex &findings);

private:
  HistoryFile read() const;
  RecordIndex &read_once();
  RecordIndex unsaved_records();
  void warn_once(const StoreError &error, const char *consequence);

  std::string folder;
  std::string machine;
  std::string path;
  Warn warn;
  std::mutex mutex;
  bool has_warned = false;
  std::optional<RecordIndex> loaded;
  RecordIndex of_job;
  RecordIndex held;
  RecordIndex saved;
};

} // namespace apollo::runtime
