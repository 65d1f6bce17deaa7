#include "mpi/support/communicator.hpp"

#include "mpi/support/agreement.hpp"

namespace apollo::mpi::detail {
namespace {

MPI_Comm duplicate_of(MPI_Comm original) {
  if (query(MPI_Initialized) == 0 || query(MPI_Finalized) != 0)
    raise_here("communicator", "MPI is not initialised, or already finalised");
  if (original == MPI_COMM_NULL)
    raise_here("communicator", "it is MPI_COMM_NULL");
  if (query(MPI_Comm_test_inter, original) != 0)
    raise_here("communicator", "intercommunicators are not supported");
  MPI_Comm duplicate = MPI_COMM_NULL;
  if (!succeeded_everywhere(original, MPI_Comm_dup(original, &duplicate),
                            "duplicate a communicator"))
    raise_here("communicator", "MPI cannot duplicate it");
  MPI_Comm_set_errhandler(duplicate, MPI_ERRORS_ARE_FATAL);
  return duplicate;
}

} // namespace

Communicator::Communicator(MPI_Comm original)
    : duplicate(duplicate_of(original)) {}

MPI_Comm Communicator::node() {
  if (!shared_memory)
    shared_memory = try_to_derive(duplicate, [this](MPI_Comm *made) {
      return MPI_Comm_split_type(duplicate, MPI_COMM_TYPE_SHARED, 0,
                                 MPI_INFO_NULL, made);
    });
  return shared_memory ? shared_memory.get() : MPI_COMM_NULL;
}

bool have_same_ranks(MPI_Comm one, MPI_Comm other) {
  return query(MPI_Comm_compare, one, other) != MPI_UNEQUAL;
}

OwnedComm try_to_derive(MPI_Comm parent,
                        const std::function<int(MPI_Comm *)> &make) {
  MPI_Comm made = MPI_COMM_NULL;
  const int status = with_errors_returned(parent, [&] { return make(&made); });
  // One that only some ranks have cannot be freed.
  if (!succeeded_everywhere(parent, status, "make a communicator"))
    return {};
  MPI_Comm_set_errhandler(made, MPI_ERRORS_ARE_FATAL);
  return OwnedComm(made);
}

} // namespace apollo::mpi::detail
