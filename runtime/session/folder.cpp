#include "session/folder.hpp"

#include "session/recorder.hpp"
#include "session/selector.hpp"
#include "store/files.hpp"
#include "store/machine.hpp"
#include "store/sample_files.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"
#include "support/untrapped.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <set>

namespace apollo::runtime {
namespace {

constexpr std::chrono::seconds first_save{30};
constexpr std::chrono::minutes longest_between_saves{10};

std::atomic<bool> is_folder_open{false};
std::atomic<bool> is_machine_fixed{false};
std::atomic<FolderOwner> current_owner{FolderOwner::process};

class Folder {
public:
  Folder() {
    // A child writes a file of its own, without its parent's rows.
    pthread_atfork(lock_all, unlock_all, [] {
      immortal<Folder>().recorder.reset();
      unlock_all();
    });
    is_folder_open = true;
  }

  HistoryStore &history(const std::string &machine) {
    const std::lock_guard lock(histories_mutex);
    const auto [place, is_new] =
        histories.try_emplace(machine, settings().folder, machine, warn);
    if (is_new && settings().folder.empty())
      place->second.set_stored({});
    return place->second;
  }

  template <class Action> void for_each_history(Action action) {
    const std::lock_guard lock(histories_mutex);
    for (auto &[machine, store] : histories)
      action(machine, store);
  }

  Recorder &samples() {
    if (!recorder) {
      const bool is_recording = settings().mode == Mode::record;
      recorder.emplace(
          SampleRun{this_machine(), is_recording ? "record" : "tune", ""},
          is_recording ? most_rows_when_recording : most_rows_when_tuning);
      samples_path = new_samples_path(settings().folder);
    }
    return *recorder;
  }

  void collect_findings() const {
    for (const Selector *selector : selectors)
      selector->remember();
  }

  void save() {
    if (settings().folder.empty())
      return;
    has_saved = true;
    collect_findings();
    for_each_history([](auto &, HistoryStore &store) { store.save(); });
    if (recorder && recorder->table().size() != 0)
      save_samples(recorder->table(), samples_path);
  }

  void save_if_due() {
    const Clock::time_point now = Clock::now();
    if (now < next_save || folder_owner() == FolderOwner::job)
      return;
    next_save =
        now + std::min<Clock::duration>(now - start, longest_between_saves);
    save();
  }

  /// Comes before any selector's, which comes before `histories_mutex`.
  std::mutex mutex;
  std::set<Selector *> selectors;
  std::optional<Recorder> recorder;
  bool has_saved = false;

private:
  using Clock = std::chrono::steady_clock;

  static void lock_all() {
    immortal<Folder>().mutex.lock();
    immortal<Folder>().histories_mutex.lock();
  }

  static void unlock_all() {
    immortal<Folder>().histories_mutex.unlock();
    immortal<Folder>().mutex.unlock();
  }

  std::mutex histories_mutex;
  std::map<std::string, HistoryStore> histories;
  std::string samples_path;
  Clock::time_point start = Clock::now();
  Clock::time_point next_save = start + first_save;
};

/// The folder, with its mutex held for as long as this lives.
struct LockedFolder {
  Folder *operator->() const { return &immortal<Folder>(); }
  std::lock_guard<std::mutex> lock{immortal<Folder>().mutex};
};

/// Also in a job: a rank that exits without leaving it has nobody else to tell.
[[gnu::destructor]] void save_at_exit() {
  const Untrapped untrapped;
  if (is_folder_open)
    LockedFolder()->save();
}

} // namespace

const std::string &this_machine() {
  struct Machine {
    Machine() { is_machine_fixed = true; }
    std::string key = machine_key(omp_get_max_threads());
  };
  return immortal<Machine>().key;
}

std::string machine_so_far() {
  return is_machine_fixed ? this_machine() : machine_key(omp_get_max_threads());
}

bool reads_history() {
  return (settings().mode == Mode::tune || settings().mode == Mode::model) &&
         (!settings().folder.empty() || folder_owner() != FolderOwner::process);
}

bool keeps_history() {
  return times_are_real() && settings().mode == Mode::tune && reads_history();
}

HistoryStore &history_store_of(const std::string &machine) {
  return immortal<Folder>().history(machine);
}

HistoryStore *history_store() {
  return keeps_history() ? &history_store_of(this_machine()) : nullptr;
}

bool keeps_samples() {
  return times_are_real() &&
         (settings().mode == Mode::tune || settings().mode == Mode::record) &&
         (!settings().folder.empty() || folder_owner() == FolderOwner::job);
}

void keep_sample(const Tunable &tunable, std::size_t alternative,
                 const LaunchFeatures &run, double seconds,
                 std::uint64_t launches, const FeatureViews &features) {
  const LockedFolder folder;
  folder->samples().add(tunable, alternative, run, seconds, launches, features);
  folder->save_if_due();
}

void save_folder_if_due() { LockedFolder()->save_if_due(); }

void save_samples(const SampleTable &table, const std::string &path) {
  static std::atomic<bool> has_warned{false};
  try {
    make_folder(settings().folder);
    write_samples(table, path);
  } catch (const std::exception &error) {
    if (!has_warned.exchange(true))
      warn(std::string("cannot save samples: ") + error.what());
  }
}

void register_selector(Selector &selector) {
  LockedFolder()->selectors.insert(&selector);
}

void unregister_selector(Selector &selector) {
  LockedFolder()->selectors.erase(&selector);
}

FolderOwner folder_owner() { return current_owner; }

void set_folder_owner(FolderOwner next) {
  const LockedFolder folder;
  if (current_owner.exchange(next) == FolderOwner::job)
    folder->for_each_history(
        [](auto &, HistoryStore &store) { store.mark_saved(); });
  // Rows that are in a file of this process must not be in the job's too.
  if (next == FolderOwner::job && folder->has_saved) {
    folder->save();
    folder->recorder.reset();
  }
}

RecordsByMachine unsaved_findings() {
  if (!reads_history())
    return {};
  const LockedFolder folder;
  folder->collect_findings();
  folder->history(machine_so_far());
  RecordsByMachine findings;
  folder->for_each_history(
      [&](const std::string &machine, HistoryStore &store) {
        findings[machine] = store.unsaved();
      });
  return findings;
}

void reload_histories() {
  const LockedFolder folder;
  for (Selector *selector : folder->selectors)
    selector->reload_history();
}

SampleTable take_samples() {
  const LockedFolder folder;
  std::optional<Recorder> &recorder = folder->recorder;
  return recorder ? recorder->take() : SampleTable();
}

} // namespace apollo::runtime
