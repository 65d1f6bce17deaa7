// What the process keeps for APOLLO_DIR: samples and history.
//
// A process by itself writes both at exit, and at growing intervals before,
// because a batch job often ends by being killed. A failure costs one warning.
#pragma once

#include "session/tunable.hpp"
#include "store/history_store.hpp"
#include "tuning/feature_splits.hpp"

#include <cstddef>
#include <cstdint>
#include <string>

namespace apollo::runtime {

class Selector;

/// This machine, with the number of threads at the first call.
const std::string &this_machine();
/// What this_machine() would give, but it does not count as a call of that.
std::string machine_so_far();

/// Whether this run learns or follows a model, and has a folder or a job. MPI
/// operations have no model, and follow the history in its place.
bool reads_history();
/// Whether it also learns.
bool keeps_history();
/// It is saved for the caller.
HistoryStore &history_store_of(const std::string &machine);
/// That of this machine. Null unless keeps_history().
HistoryStore *history_store();

bool keeps_samples();
/// It may save, so hold no selector's lock.
void keep_sample(const Tunable &tunable, std::size_t alternative,
                 const LaunchFeatures &run, double seconds,
                 std::uint64_t launches, const FeatureViews &features);
/// keep_sample() does this too.
void save_folder_if_due();
void save_samples(const SampleTable &table, const std::string &path);

/// While registered, a selector is asked for its findings at each save, and is
/// told of those of other ranks.
void register_selector(Selector &selector);
void unregister_selector(Selector &selector);

// The rest is for the ranks of a job.

/// Who reads and writes the files.
enum class FolderOwner : std::uint8_t {
  process,
  process_in_job, ///< The job has no folder.
  job,
};
FolderOwner folder_owner();
/// When the job ceases to be the owner, it must just have saved everything.
void set_folder_owner(FolderOwner next);

/// If it reads history, machine_so_far() is among them, if with no subject.
RecordsByMachine unsaved_findings();
/// Has each registered selector read its history again.
void reload_histories();
/// Those since the last call.
SampleTable take_samples();

} // namespace apollo::runtime
