#include "mpi/collectives/arguments.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/reduction.hpp"
#include "mpi/collectives/tree.hpp"
#include "mpi/support/agreement.hpp"

#include <apollo/mpi/collectives.hpp>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

#ifdef MPICH_VERSION
constexpr bool is_mpich = true;
#else
constexpr bool is_mpich = false;
#endif

class ReduceOperation final : public Reduction {
public:
  ReduceOperation(const Communicator &communicator, const std::string &name,
                  int count, MPI_Datatype datatype, MPI_Op op, int root)
      : Reduction(communicator, name, count, datatype, op), root(root) {
    raise_any_fault(comm, name, root_fault(root, ranks));
    require_same(comm, name, {{"root", root}});
    if (rank != root) {
      own_shape.received = {};
      own_shape.in_place_fault = "only the root may pass MPI_IN_PLACE";
    }
  }

  std::vector<Algorithm> own_algorithms() const override {
    return tree_algorithms(ranks, own_shape.bytes);
  }

  void write(Program &program, const Algorithm &algorithm,
             bool is_in_place) const override {
    Tree(algorithm, order, root, rank, ranks)
        .reduce(program, operand(is_in_place), result());
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    if (is_mpich && send == MPI_IN_PLACE && root != 0)
      send = copy_of(receive);
    if (request == nullptr)
      MPI_Reduce(send, receive, count, type.handle(), op.handle(), root, comm);
    else
      MPI_Ireduce(send, receive, count, type.handle(), op.handle(), root, comm,
                  request);
  }

private:
  /// MPICH 4.0 crashes on MPI_IN_PLACE at a root other than the first rank.
  const void *copy_of(const void *operand) const {
    run_or_fail_for_memory(
        name(), [&] { operand_copy.resize(type.padded_span(count).end + 1); });
    MPI_Sendrecv(operand, count, type.handle(), rank, 0, operand_copy.data(),
                 count, type.handle(), rank, 0, comm, MPI_STATUS_IGNORE);
    return operand_copy.data();
  }

  int root;
  mutable std::vector<char> operand_copy;
};

} // namespace
} // namespace detail::collectives

Reduce::Reduce(int count, MPI_Datatype datatype, MPI_Op op, int root,
               MPI_Comm comm, const std::string &implementation)
    : Collective(
          detail::collectives::make_plan<detail::collectives::ReduceOperation>(
              "reduce", comm, implementation, count, datatype, op, root)) {}

} // namespace apollo::mpi
