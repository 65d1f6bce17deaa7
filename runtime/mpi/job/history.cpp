#include "mpi/job/history.hpp"

#include "session/history_packet.hpp"
#include "session/job_interface.hpp"

namespace apollo::mpi::detail {

runtime::History load_history(const runtime::SubjectKey &subject) {
  const std::string packet =
      apollo::detail::load_records(subject.id, subject.version);
  runtime::PacketReader in(packet);
  return runtime::History(runtime::unpack_records(in));
}

void remember(const runtime::SubjectKey &subject,
              const runtime::Record &record) {
  runtime::PacketWriter out;
  runtime::pack_records(out, {record});
  apollo::detail::remember_records(subject.id, subject.version, out.finish());
}

void save_history_if_due() { apollo::detail::save_records_if_due(); }

} // namespace apollo::mpi::detail
