#include "mpi/collectives/retained_op.hpp"

#include "support/immortal.hpp"
#include "support/messages.hpp"

#include <dlfcn.h>

#include <map>
#include <mutex>

namespace apollo::mpi::detail::collectives {
namespace {

/// A profiling tool may come between this library and MPI.
int free_op_now(MPI_Op *op) {
  static const auto next =
      reinterpret_cast<int (*)(MPI_Op *)>(dlsym(RTLD_NEXT, "MPI_Op_free"));
  return next != nullptr ? next(op) : PMPI_Op_free(op);
}

struct OpReferences {
  struct Entry {
    int plans = 0;
    bool is_freed_by_application = false;
  };

  std::mutex mutex;
  std::map<MPI_Op, Entry> ops;
};

/// False if no plan has it.
bool defer_free(MPI_Op op) {
  auto &[mutex, ops] = runtime::immortal<OpReferences>();
  const std::lock_guard lock(mutex);
  const auto entry = ops.find(op);
  if (entry == ops.end())
    return false;
  entry->second.is_freed_by_application = true;
  return true;
}

} // namespace

RetainedOp::RetainedOp(MPI_Op op) : op(op), number(MPI_Op_c2f(op)) {
  auto &[mutex, ops] = runtime::immortal<OpReferences>();
  const std::lock_guard lock(mutex);
  ++ops[op].plans;
}

RetainedOp::~RetainedOp() {
  auto &[mutex, ops] = runtime::immortal<OpReferences>();
  std::unique_lock lock(mutex);
  if (--ops[op].plans != 0 || !ops.extract(op).mapped().is_freed_by_application)
    return;
  lock.unlock();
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
