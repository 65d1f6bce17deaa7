#include "mpi/collectives/retained_op.hpp"

#include "support/locked.hpp"
#include "support/messages.hpp"

#include <dlfcn.h>

#include <map>

namespace apollo::mpi::detail::collectives {
namespace {

/// A profiling tool may come between this library and MPI.
int free_op_now(MPI_Op *op) {
  static const auto next =
      reinterpret_cast<int (*)(MPI_Op *)>(dlsym(RTLD_NEXT, "MPI_Op_free"));
  return next != nullptr ? next(op) : PMPI_Op_free(op);
}

struct OpReferences {
  int plans = 0;
  bool is_freed_by_application = false;
};
using RetainedOps = runtime::Locked<std::map<MPI_Op, OpReferences>>;

/// False if no plan has it.
bool defer_free(MPI_Op op) {
  const RetainedOps ops;
  const auto entry = ops->find(op);
  if (entry == ops->end())
    return false;
  entry->second.is_freed_by_application = true;
  return true;
}

} // namespace

RetainedOp::RetainedOp(MPI_Op op) : op(op), number(MPI_Op_c2f(op)) {
  const RetainedOps ops;
  ++(*ops)[op].plans;
}

RetainedOp::~RetainedOp() {
  if (const RetainedOps ops; --(*ops)[op].plans != 0 ||
                             !ops->extract(op).mapped().is_freed_by_application)
    return;
  free_op_now(&op);
}

MPI_Op RetainedOp::handle() const {
  if (MPI_Op_f2c(number) != op)
    runtime::fail(
        "the MPI_Op of a reduction's plan has been freed; free it "
        "after the plan, or link -lapollo-mpi before MPI and its tools");
  return op;
}

} // namespace apollo::mpi::detail::collectives

extern "C" [[gnu::visibility("default")]] int MPI_Op_free(MPI_Op *op) {
  using namespace apollo::mpi::detail::collectives;
  if (op == nullptr || !defer_free(*op))
    return free_op_now(op);
  *op = MPI_OP_NULL;
  return MPI_SUCCESS;
}
