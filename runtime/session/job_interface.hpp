// All that libapollo-mpi asks of libapollo, which knows nothing of MPI.
#pragma once

#include "store/history_store.hpp"

#include <apollo/detail/interface.hpp>

#include <string>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// Carries packets between the ranks of a job. Every call blocks.
class JobChannel {
public:
  virtual ~JobChannel() = default;

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual void send(int to, const std::string &packet) = 0;
  virtual std::string receive(int from) = 0;
  /// From rank 0.
  virtual void broadcast(std::string &packet) = 0;
};

// These four are collective, and for one thread at a time. From join_job() to
// leave_job(), rank 0 reads and writes APOLLO_DIR for all.
APOLLO_EXPORT void join_job(JobChannel &channel, int rank_on_node);
APOLLO_EXPORT void share_with_job(JobChannel &channel);
/// Shares too.
APOLLO_EXPORT void save_job(JobChannel &channel);
/// Saves too.
APOLLO_EXPORT void leave_job(JobChannel &channel);

// The history of MPI operations shares a file with that of the kernels, and is
// read and saved with it. These three are not collective.

/// Empty unless the mode is tune or model, and there is a folder or a job.
APOLLO_EXPORT runtime::History load_history(const runtime::SubjectKey &subject);
/// As HistoryStore::remember(). It does nothing unless the mode is tune.
APOLLO_EXPORT void remember_record(const runtime::SubjectKey &subject,
                                   const runtime::Record &record);
/// Call it now and then: without a job, a process saves at growing intervals.
APOLLO_EXPORT void save_history_if_due();

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
