#include "mpi/collectives/combiner.hpp"

namespace apollo::mpi::detail::collectives {

Combiner::Combiner(MPI_Op op, MPI_Datatype type)
    : arithmetic(find_arithmetic(op, type)), given(op), type(type),
      derived(ElementType::duplicate(type)) {
  if (arithmetic)
    MPI_Op_create(arithmetic->function, 1, &own_op);
}

Combiner::~Combiner() {
  if (arithmetic)
    MPI_Op_free(&own_op);
}

Order Combiner::order_on(int ranks) const {
  // A user's operation may round, or break ties by position, even if it is
  // declared to commute.
  if (!arithmetic)
    return ranks == 1 ? Order::any : Order::by_rank;
  return arithmetic->is_associative || ranks <= 2 ? Order::any : Order::grouped;
}

} // namespace apollo::mpi::detail::collectives
