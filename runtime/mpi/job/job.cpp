#include <apollo/mpi/job.hpp>

#include "mpi/support/agreement.hpp"
#include "mpi/support/communicator.hpp"
#include "session/job_interface.hpp"
#include "support/immortal.hpp"
#include "support/messages.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace apollo::mpi::detail {
namespace {

/// MPI counts in ints.
constexpr std::size_t max_chunk_size = std::size_t{1} << 30U;

class MpiJobChannel final : public apollo::detail::JobChannel {
public:
  explicit MpiJobChannel(MPI_Comm original) : comm(original) {}

  int rank() const override { return comm.rank(); }
  int size() const override { return comm.size(); }

  void send(int to, const std::string &packet) override {
    const std::uint64_t length = packet.size();
    MPI_Send(&length, 1, MPI_UINT64_T, to, 0, comm.handle());
    for (std::size_t at = 0; at < length; at += max_chunk_size)
      MPI_Send(&packet[at], chunk_size(packet, at), MPI_BYTE, to, 0,
               comm.handle());
  }

  std::string receive(int from) override {
    std::uint64_t length = 0;
    MPI_Recv(&length, 1, MPI_UINT64_T, from, 0, comm.handle(),
             MPI_STATUS_IGNORE);
    std::string packet(length, '\0');
    for (std::size_t at = 0; at < length; at += max_chunk_size)
      MPI_Recv(&packet[at], chunk_size(packet, at), MPI_BYTE, from, 0,
               comm.handle(), MPI_STATUS_IGNORE);
    return packet;
  }

  void broadcast(std::string &packet) override {
    packet = broadcast_items(comm.handle(), std::move(packet));
  }

  Communicator comm;

private:
  static int chunk_size(const std::string &packet, std::size_t at) {
    return static_cast<int>(std::min(packet.size() - at, max_chunk_size));
  }
};

/// Lives from the first Job on.
class Membership {
public:
  explicit Membership(MPI_Comm comm) : channel(comm) {
    const MPI_Comm node = channel.comm.node();
    if (node == MPI_COMM_NULL)
      runtime::fail("MPI has no communicator left for apollo::mpi::Job");
    apollo::detail::join_job(channel, query(MPI_Comm_rank, node));
  }

  bool has_ranks_of(MPI_Comm other) const {
    return have_same_ranks(channel.comm.handle(), other);
  }

  /// Its callers' packets would not fit each other, so it checks first.
  MpiJobChannel &channel_for(const std::string &call) {
    if (channel.comm.handle() == MPI_COMM_NULL)
      raise_here("job", call + " was called after MPI_Finalize");
    require_same(channel.comm.handle(), "job", "the call", call);
    return channel;
  }

private:
  void leave() try {
    apollo::detail::leave_job(channel_for("MPI_Finalize"));
  } catch (const std::exception &error) {
    runtime::warn(std::string(error.what()) + "; this rank saves by itself");
  }

  MpiJobChannel channel;
  Cleanup cleanup{[this] { leave(); }};
};

std::optional<Membership> &membership() {
  return runtime::immortal<std::optional<Membership>>();
}

} // namespace
} // namespace apollo::mpi::detail

namespace apollo::mpi {

Job::Job(MPI_Comm comm) {
  auto &membership = detail::membership();
  const detail::Communicator given(comm);
  detail::require_same(given.handle(), "job", "the operation", "job");
  detail::raise_any_error(given.handle(), "job",
                          membership && !membership->has_ranks_of(comm)
                              ? "the process is in a job of other ranks"
                              : "");
  if (!membership)
    membership.emplace(comm);
}

// NOLINTBEGIN(bugprone-unchecked-optional-access): the constructor has set it
void Job::share() const {
  apollo::detail::share_with_job(detail::membership()->channel_for("share()"));
}

void Job::save() const {
  apollo::detail::save_job(detail::membership()->channel_for("save()"));
}
// NOLINTEND(bugprone-unchecked-optional-access)

} // namespace apollo::mpi
