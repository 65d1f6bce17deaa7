// Findings and samples go up a binomial tree to rank 0, and are joined on the
// way. So no rank's work or memory grows faster than the logarithm of the job.
#include "session/folder.hpp"
#include "session/job_interface.hpp"
#include "session/packet.hpp"
#include "session/pooling.hpp"
#include "store/sample_files.hpp"
#include "support/immortal.hpp"
#include "support/launcher.hpp"
#include "support/messages.hpp"
#include "support/settings.hpp"

#include <atomic>
#include <cstdint>
#include <map>

namespace apollo::runtime {
namespace {

/// A rank that threw here would leave the others waiting.
template <class Read> void read_from_rank(int rank, Read read) {
  static std::atomic<bool> has_warned{false};
  try {
    read();
  } catch (const std::exception &error) {
    if (!has_warned.exchange(true))
      warn("ignoring what rank " + std::to_string(rank) +
           " has learnt: " + error.what());
  }
}

/// Rank 0 gets the values of all ranks, pooled.
template <class Value> Value gather(detail::JobChannel &channel, Value value) {
  const int rank = channel.rank();
  for (std::int64_t step = 1; step < channel.size(); step *= 2) {
    if ((rank & step) != 0) {
      channel.send(static_cast<int>(rank - step), pack(value));
      break;
    }
    if (rank + step < channel.size()) {
      const auto child = static_cast<int>(rank + step);
      const std::string packet = channel.receive(child);
      read_from_rank(child, [&] { pool(value, unpack<Value>(packet)); });
    }
  }
  return value;
}

/// The job's files, which only rank 0 has.
class JobFiles {
public:
  /// Returns the histories of machines that the job has not had before.
  RecordsByMachine remember(const RecordsByMachine &findings) {
    RecordsByMachine stored;
    for (const auto &[machine, subjects] : findings) {
      const auto [place, is_new] =
          stores.try_emplace(machine, settings().folder, machine, warn);
      if (is_new)
        stored[machine] = place->second.stored();
      for (const auto &[key, records] : subjects)
        for (const auto &[problem, record] : records)
          place->second.remember(key, record);
    }
    return stored;
  }

  void save(const SampleTable &more) {
    for (auto &[machine, store] : stores)
      store.save();
    if (more.size() == 0)
      return;
    pool(samples, more);
    save_samples(samples, samples_path);
  }

private:
  std::map<std::string, HistoryStore> stores;
  SampleTable samples;
  std::string samples_path = new_samples_path(settings().folder);
};

/// A process may set its number of threads later, so subjects that do not
/// depend on it must not fix this_machine().
HistoryStore &store_for_other_subjects() {
  struct FirstMachine {
    std::string key = machine_so_far();
  };
  return history_store_of(immortal<FirstMachine>().key);
}

} // namespace
} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

using namespace runtime;

void join_job(JobChannel &channel, int rank_on_node) {
  noted_rank_on_node = rank_on_node;
  std::string folder = settings().folder;
  channel.broadcast(folder);
  set_folder_owner(folder.empty() ? FolderOwner::process_in_job
                                  : FolderOwner::job);
  share_with_job(channel);
}

void share_with_job(JobChannel &channel) {
  RecordsByMachine findings = gather(channel, unsaved_findings());
  std::string reply;
  if (channel.rank() == 0) {
    JobHistories histories{{}, std::move(findings)};
    if (folder_owner() == FolderOwner::job)
      histories.stored = immortal<JobFiles>().remember(histories.findings);
    reply = pack(histories);
  }
  channel.broadcast(reply);

  read_from_rank(0, [&] {
    const auto histories = unpack<JobHistories>(reply);
    for (const auto &[machine, records] : histories.stored)
      history_store_of(machine).set_stored(records);
    for (const auto &[machine, records] : histories.findings)
      history_store_of(machine).add_job_records(records);
  });
  reload_histories();
}

void save_job(JobChannel &channel) {
  share_with_job(channel);
  if (folder_owner() != FolderOwner::job)
    return;
  const SampleTable samples = gather(channel, take_samples());
  if (channel.rank() == 0)
    immortal<JobFiles>().save(samples);
}

void leave_job(JobChannel &channel) {
  if (folder_owner() == FolderOwner::job)
    save_job(channel);
  set_folder_owner(FolderOwner::process);
}

History load_history(const SubjectKey &subject) {
  return reads_history() ? store_for_other_subjects().load(subject) : History();
}

void remember_record(const SubjectKey &subject, const Record &record) {
  if (keeps_history())
    store_for_other_subjects().remember(subject, record);
}

void save_history_if_due() { save_folder_if_due(); }

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
