#include "mpi/collectives/borrowed_op.hpp"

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

class OpLoans {
public:
  void begin(MPI_Op op) {
    const std::lock_guard lock(mutex);
    ++loans[op].borrowers;
  }

  /// Whether it is now to be freed.
  bool end(MPI_Op op) {
    const std::lock_guard lock(mutex);
    return --loans[op].borrowers == 0 && loans.extract(op).mapped().is_given_up;
  }

  /// False if no plan has it.
  bool give_up(MPI_Op op) {
    const std::lock_guard lock(mutex);
    const auto loan = loans.find(op);
    if (loan == loans.end())
      return false;
    loan->second.is_given_up = true;
    return true;
  }

private:
  struct Loan {
    int borrowers = 0;
    bool is_given_up = false;
  };

  std::mutex mutex;
  std::map<MPI_Op, Loan> loans;
};

OpLoans &op_loans() { return runtime::immortal<OpLoans>(); }

} // namespace

BorrowedOp::BorrowedOp(MPI_Op op) : op(op), number(MPI_Op_c2f(op)) {
  op_loans().begin(op);
}

BorrowedOp::~BorrowedOp() {
  if (op_loans().end(op))
    free_op_now(&op);
}

MPI_Op BorrowedOp::handle() const {
  if (MPI_Op_f2c(number) != op)
    runtime::fail(
        "the MPI_Op of a reduction's plan has been freed; free it "
        "after the plan, or link -lapollo-mpi before MPI and its tools");
  return op;
}

} // namespace apollo::mpi::detail::collectives

extern "C" [[gnu::visibility("default")]] int MPI_Op_free(MPI_Op *op) {
  using namespace apollo::mpi::detail::collectives;
  if (op == nullptr || !op_loans().give_up(*op))
    return free_op_now(op);
  *op = MPI_OP_NULL;
  return MPI_SUCCESS;
}
