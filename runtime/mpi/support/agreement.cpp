#include "mpi/support/agreement.hpp"

#include "mpi/support/query.hpp"
#include "support/messages.hpp"

#include <climits>
#include <thread>

namespace apollo::mpi::detail {
namespace {

constexpr int no_rank = INT_MAX;

int lowest_rank_where(MPI_Comm comm, bool holds_here) {
  int rank = holds_here ? query(MPI_Comm_rank, comm) : no_rank;
  MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_MIN, comm);
  return rank;
}

} // namespace

bool holds_everywhere(MPI_Comm comm, bool holds_here) {
  return lowest_rank_where(comm, !holds_here) == no_rank;
}

bool succeeded_everywhere(MPI_Comm comm, int status, const char *task,
                          std::chrono::seconds limit) {
  int has_succeeded = status == MPI_SUCCESS ? 1 : 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, &has_succeeded, 1, MPI_INT, MPI_MIN, comm,
                 &request);
  const auto end = std::chrono::steady_clock::now() + limit;
  for (int is_complete = 0; status != MPI_SUCCESS && is_complete == 0;) {
    if (std::chrono::steady_clock::now() > end)
      runtime::fail(std::string("MPI could not ") + task +
                    " on this rank, and the other ranks have not returned "
                    "from that call in " +
                    std::to_string(limit.count()) + " s");
    std::this_thread::yield();
    MPI_Test(&request, &is_complete, MPI_STATUS_IGNORE);
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return has_succeeded != 0;
}

void raise_any_error(MPI_Comm comm, const std::string &operation,
                     const std::string &error) {
  const int rank = lowest_rank_where(comm, !error.empty());
  if (rank != no_rank)
    raise_here(operation, "on rank " + std::to_string(rank) + ", " +
                              broadcast_items(comm, error, rank));
}

void require_same(MPI_Comm comm, const std::string &operation,
                  const std::vector<NamedValue> &values) {
  // The greatest complement is that of the least value.
  std::vector<std::int64_t> greatest;
  greatest.reserve(2 * values.size());
  for (const NamedValue &named : values)
    greatest.insert(greatest.end(), {named.value, ~named.value});
  MPI_Allreduce(MPI_IN_PLACE, greatest.data(),
                static_cast<int>(greatest.size()), MPI_INT64_T, MPI_MAX, comm);
  for (std::size_t i = 0; i < values.size(); ++i)
    if (greatest[2 * i] != ~greatest[(2 * i) + 1])
      require_same(comm, operation, values[i].name,
                   std::to_string(values[i].value));
}

void require_same(MPI_Comm comm, const std::string &operation,
                  const std::string &name, const std::string &text) {
  const std::string first = broadcast_items(comm, text);
  const int rank = lowest_rank_where(comm, text != first);
  if (rank != no_rank)
    raise_here(operation, name + " is " + first + " on rank 0 but " +
                              broadcast_items(comm, text, rank) + " on rank " +
                              std::to_string(rank));
}

void raise_here(const std::string &operation, const std::string &error) {
  throw Error("apollo::mpi: " + operation + ": " + error);
}

void fail_for_memory(const std::string &operation) {
  runtime::fail(operation + " ran out of memory during a call");
}

} // namespace apollo::mpi::detail
