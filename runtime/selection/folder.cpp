#include "selection/folder.hpp"

#include "search/machine.hpp"
#include "selection/recorder.hpp"
#include "selection/selector.hpp"
#include "store/files.hpp"
#include "store/sample_files.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <omp.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <set>

namespace apollo::runtime {
namespace {

constexpr std::size_t most_rows_when_recording = 200'000;
constexpr std::size_t most_rows_when_tuning = 20'000;
constexpr std::chrono::seconds first_save{30};
constexpr std::chrono::minutes longest_between_saves{10};

std::atomic<bool> is_folder_open{false};

class Folder {
public:
  Folder() : history(settings().folder, this_machine(), warn) {
    // A child writes a file of its own, without its parent's rows.
    pthread_atfork([] { immortal<Folder>().mutex.lock(); },
                   [] { immortal<Folder>().mutex.unlock(); },
                   [] {
                     auto &folder = immortal<Folder>();
                     folder.recorder.reset();
                     folder.mutex.unlock();
                   });
    is_folder_open = true;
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

  void save() {
    for (const Selector *selector : selectors)
      selector->remember();
    history.save();
    if (!recorder)
      return;
    try {
      make_folder(settings().folder);
      write_samples(recorder->table(), samples_path);
    } catch (const std::exception &error) {
      if (!std::exchange(has_warned, true))
        warn(std::string("cannot save samples: ") + error.what());
    }
  }

  void save_if_due() {
    const Clock::time_point now = Clock::now();
    if (now < next_save)
      return;
    next_save =
        now + std::min<Clock::duration>(now - start, longest_between_saves);
    save();
  }

  /// Comes before any selector's.
  std::mutex mutex;
  HistoryStore history;
  std::set<const Selector *> selectors;

private:
  using Clock = std::chrono::steady_clock;

  std::optional<Recorder> recorder;
  std::string samples_path;
  bool has_warned = false;
  Clock::time_point start = Clock::now();
  Clock::time_point next_save = start + first_save;
};

[[gnu::destructor]] void save_at_exit() {
  if (!is_folder_open)
    return;
  auto &folder = immortal<Folder>();
  const std::lock_guard lock(folder.mutex);
  folder.save();
}

} // namespace

const std::string &this_machine() {
  struct Machine {
    std::string key = machine_key(omp_get_max_threads());
  };
  return immortal<Machine>().key;
}

HistoryStore *history_store() {
  return settings().mode == Mode::tune && !settings().folder.empty()
             ? &immortal<Folder>().history
             : nullptr;
}

bool keeps_samples() {
  return (settings().mode == Mode::tune || settings().mode == Mode::record) &&
         !settings().folder.empty();
}

void keep_sample(const Tunable &tunable, std::size_t alternative,
                 const Occasion &occasion, double seconds,
                 std::uint64_t launches, const FeatureViews &features) {
  auto &folder = immortal<Folder>();
  const std::lock_guard lock(folder.mutex);
  folder.samples().add(tunable, alternative, occasion, seconds, launches,
                       features);
  folder.save_if_due();
}

void enrol(const Selector &selector) {
  auto &folder = immortal<Folder>();
  const std::lock_guard lock(folder.mutex);
  folder.selectors.insert(&selector);
}

void discharge(const Selector &selector) {
  auto &folder = immortal<Folder>();
  const std::lock_guard lock(folder.mutex);
  folder.selectors.erase(&selector);
}

} // namespace apollo::runtime
