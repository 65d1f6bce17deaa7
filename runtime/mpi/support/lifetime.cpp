#include "mpi/support/lifetime.hpp"

#include "support/locked.hpp"

#include <mpi.h>

#include <map>

namespace apollo::mpi::detail {
namespace {

int run_all(MPI_Comm, int, void *, void *);

struct PendingCleanups {
  // MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF.
  PendingCleanups() {
    int key = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, run_all, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, this);
    MPI_Comm_free_keyval(&key);
  }

  /// Zero if none is left.
  std::uint64_t newest() const {
    return actions.empty() ? 0 : actions.rbegin()->first;
  }

  std::map<std::uint64_t, std::function<void()>> actions;
  std::uint64_t latest = 0;
};
using LockedCleanups = runtime::Locked<PendingCleanups>;

/// An action may add or run others, so it runs without the lock.
void run_cleanup(std::uint64_t serial) {
  if (const auto entry = LockedCleanups()->actions.extract(serial))
    entry.mapped()();
}

int run_all(MPI_Comm, int, void *, void *) {
  while (const auto serial = LockedCleanups()->newest())
    run_cleanup(serial);
  return MPI_SUCCESS;
}

} // namespace

Cleanup::Cleanup(std::function<void()> action) {
  const LockedCleanups pending;
  serial = ++pending->latest;
  pending->actions.emplace(serial, std::move(action));
}

Cleanup::~Cleanup() { run_cleanup(serial); }

} // namespace apollo::mpi::detail
