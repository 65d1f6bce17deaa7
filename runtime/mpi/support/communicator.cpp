#include "mpi/support/communicator.hpp"

#include "mpi/support/agreement.hpp"

#include <atomic>

namespace apollo::mpi::detail {
namespace {

/// MPI reuses the handle of a freed communicator, which voids what threads
/// remember about it.
std::atomic<std::uint64_t> communicators_freed{1};

struct LastLookUp {
  MPI_Comm original;
  Communicator *found;
  std::uint64_t freed_before;
};

void require_usable(MPI_Comm comm) {
  if (!is_mpi_running())
    raise_here("communicator", "MPI is not initialised, or already finalised");
  if (comm == MPI_COMM_NULL)
    raise_here("communicator", "it is MPI_COMM_NULL");
  int is_inter = 0;
  MPI_Comm_test_inter(comm, &is_inter);
  if (is_inter != 0)
    raise_here("communicator", "intercommunicators are not supported");
}

MPI_Comm duplicate_of(MPI_Comm original) {
  require_usable(original);
  MPI_Comm duplicate = MPI_COMM_NULL;
  if (MPI_Comm_dup(original, &duplicate) != MPI_SUCCESS)
    raise_here("communicator", "MPI cannot duplicate it");
  MPI_Comm_set_errhandler(duplicate, MPI_ERRORS_ARE_FATAL);
  return duplicate;
}

int cache_key() {
  static const int key = [] {
    const auto destroy = [](MPI_Comm, int, void *cached, void *) {
      delete static_cast<Communicator *>(cached);
      return MPI_SUCCESS;
    };
    int created = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, destroy, &created, nullptr);
    return created;
  }();
  return key;
}

} // namespace

Communicator::Communicator(MPI_Comm original)
    : duplicate(duplicate_of(original)) {
  MPI_Comm_rank(duplicate, &own_rank);
  MPI_Comm_size(duplicate, &ranks);
}

Communicator &Communicator::of(MPI_Comm original) {
  thread_local LastLookUp last{};
  const std::uint64_t freed = communicators_freed.load();
  if (last.freed_before == freed && last.original == original)
    return *last.found;

  require_usable(original);
  void *cached = nullptr;
  int is_cached = 0;
  MPI_Comm_get_attr(original, cache_key(), static_cast<void *>(&cached),
                    &is_cached);
  if (is_cached == 0) {
    cached = new Communicator(original);
    MPI_Comm_set_attr(original, cache_key(), cached);
  }
  last = {original, static_cast<Communicator *>(cached), freed};
  if (last.found->duplicate == MPI_COMM_NULL) {
    last = {};
    raise_here("communicator", "MPI is being finalised");
  }
  return *last.found;
}

MPI_Comm Communicator::node() {
  if (shared_memory == MPI_COMM_NULL)
    MPI_Comm_split_type(duplicate, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                        &shared_memory);
  return shared_memory;
}

void Communicator::free() {
  while (!attachments.empty())
    attachments.pop_back();
  if (shared_memory != MPI_COMM_NULL)
    MPI_Comm_free(&shared_memory);
  MPI_Comm_free(&duplicate);
  ++communicators_freed;
}

} // namespace apollo::mpi::detail
