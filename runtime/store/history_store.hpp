// Keeps histories in a folder that many processes may share, one file for each
// machine key.
#pragma once

#include "store/history_file.hpp"
#include "tuning/history.hpp"

#include <functional>
#include <memory>
#include <string>

namespace apollo::runtime {

/// What is tuned. Records of another version, such as a kernel's earlier body,
/// are not used.
struct SubjectKey {
  std::string id;
  std::string version;
};

/// Thread-safe. A file that cannot be read or written gets one warning; no
/// member throws over it.
class HistoryStore {
public:
  using Warn = std::function<void(const std::string &)>;

  /// Touches no file yet. `machine` comes from machine_key().
  HistoryStore(std::string folder, std::string machine, Warn warn);
  ~HistoryStore();

  /// What the file held at the first call, which reads it for all subjects, and
  /// what hear() has added. Works out the reaches, so keep the result.
  History load(const SubjectKey &subject);

  /// Holds a record for save(), in place of one held for the same problem. Give
  /// only what this run measured: save() joins it with what is stored. Timings
  /// without a measurement or a positive, finite cost are left out, and so is a
  /// record whose winner then has none.
  void remember(const SubjectKey &subject, Record record);

  /// Merges the held records into the file, under a lock and with one write.
  /// Measurements that an earlier call saved are not counted again, and with
  /// no news it does nothing. The destructor does not call it.
  void save();

  // For processes that let one of them read and write the file for all.

  /// The file's content, from the same reading as load().
  HistoryFile stored();
  /// Stands in for reading the file.
  void provide(const HistoryFile &stored);
  /// What save() would merge into the file.
  HistoryFile unsaved();
  /// Another process has saved that.
  void mark_saved();
  /// What all have found in this run, in place of what was heard before.
  void hear(const HistoryFile &findings);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace apollo::runtime
