#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/reduction.hpp"
#include "mpi/collectives/tree.hpp"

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
  ReduceOperation(int count, MPI_Datatype datatype, MPI_Op op, int root,
                  MPI_Comm original)
      : Reduction("reduce", original, count, datatype, op), root(root) {
    check_root(root);
    if (rank != root) {
      layout.set_result({});
      layout.in_place_error = "only the root may pass MPI_IN_PLACE";
    }
  }

  std::vector<Algorithm> own_algorithms() const override {
    const auto build = [this](Schedule &schedule, TreeShape shape, int kib) {
      tree_reduce(schedule, {shape, kib, root, order}, operand(schedule),
                  result());
    };
    return tree_algorithms(ranks, layout.bytes, build);
  }

  void call_library(const void *send, void *receive,
                    MPI_Request *request) const override {
    // MPICH 4.0 crashes on MPI_IN_PLACE at a root other than the first rank.
    if (is_mpich && send == MPI_IN_PLACE && root != 0) {
      run_or_fail_for_memory(
          name, [&] { operand_copy.resize(type.padded_range(count).end + 1); });
      copy_result(receive, operand_copy.data());
      send = operand_copy.data();
    }
    call<MPI_Reduce, MPI_Ireduce>(request, send, receive, count, type.handle(),
                                  op.handle(), root);
  }

private:
  int root;
  mutable std::vector<char> operand_copy;
};

} // namespace
} // namespace detail::collectives

using namespace detail::collectives;

Reduce::Reduce(int count, MPI_Datatype datatype, MPI_Op op, int root,
               MPI_Comm comm, const std::string &implementation)
    : Collective(make_plan<ReduceOperation>(implementation, count, datatype, op,
                                            root, comm)) {}

} // namespace apollo::mpi
