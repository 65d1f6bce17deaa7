#include "mpi/support/lifetime.hpp"

#include "support/immortal.hpp"

#include <mpi.h>

#include <map>
#include <mutex>

namespace apollo::mpi::detail {
namespace {

class PendingCleanups {
public:
  // MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
  PendingCleanups() {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, run_all, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, this);
    MPI_Comm_free_keyval(&key);
  }

  std::uint64_t add(std::function<void()> action) {
    const std::lock_guard lock(mutex);
    actions.emplace(++latest, std::move(action));
    return latest;
  }

  /// An action may add or run others, so it runs without the lock.
  void run(std::uint64_t serial) {
    std::unique_lock lock(mutex);
    const auto entry = actions.extract(serial);
    lock.unlock();
    if (entry)
      entry.mapped()();
  }

private:
  /// Zero if none is left.
  std::uint64_t newest() {
    const std::lock_guard lock(mutex);
    return actions.empty() ? 0 : actions.rbegin()->first;
  }

  static int run_all(MPI_Comm, int, void *attribute, void *) {
    auto &pending = *static_cast<PendingCleanups *>(attribute);
    while (const auto serial = pending.newest())
      pending.run(serial);
    return MPI_SUCCESS;
  }

  std::mutex mutex;
  std::map<std::uint64_t, std::function<void()>> actions;
  std::uint64_t latest = 0;
};

} // namespace

bool is_mpi_running() {
  int has_started = 0;
  int has_ended = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  return has_started != 0 && has_ended == 0;
}

Cleanup::Cleanup(std::function<void()> action)
    : serial(runtime::immortal<PendingCleanups>().add(std::move(action))) {}

Cleanup::~Cleanup() { runtime::immortal<PendingCleanups>().run(serial); }

} // namespace apollo::mpi::detail
