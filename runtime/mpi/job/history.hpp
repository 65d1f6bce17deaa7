// The history of MPI operations. It is libapollo's, so it shares a file with
// that of the kernels, and is read and saved with it: by the job if there is
// one, and otherwise by this process. No call is collective.
#pragma once

#include "store/history_store.hpp"

namespace apollo::mpi::detail {

/// Empty unless the mode is tune or model, and there is a folder or a job.
runtime::History load_history(const runtime::SubjectKey &subject);

/// As HistoryStore::remember(). It does nothing unless the mode is tune.
void remember(const runtime::SubjectKey &subject,
              const runtime::Record &record);

/// Call it now and then: without a job, a process saves at growing intervals.
void save_history_if_due();

} // namespace apollo::mpi::detail
