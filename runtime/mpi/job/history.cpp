#include "mpi/job/history.hpp"

#include "session/job_interface.hpp"

namespace apollo::mpi::detail {

runtime::History load_history(const runtime::SubjectKey &subject) {
  return runtime::History(apollo::detail::load_records(subject));
}

void remember(const runtime::SubjectKey &subject,
              const runtime::Record &record) {
  apollo::detail::remember_record(subject, record);
}

void save_history_if_due() { apollo::detail::save_records_if_due(); }

} // namespace apollo::mpi::detail
