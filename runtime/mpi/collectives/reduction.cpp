#include "mpi/collectives/reduction.hpp"

#include "mpi/collectives/type_signature.hpp"

namespace apollo::mpi::detail::collectives {
namespace {

std::string name_of(MPI_Op op) {
  const std::initializer_list<std::pair<MPI_Op, const char *>> predefined{
      {MPI_MAX, "MPI_MAX"},       {MPI_MIN, "MPI_MIN"},
      {MPI_SUM, "MPI_SUM"},       {MPI_PROD, "MPI_PROD"},
      {MPI_LAND, "MPI_LAND"},     {MPI_BAND, "MPI_BAND"},
      {MPI_LOR, "MPI_LOR"},       {MPI_BOR, "MPI_BOR"},
      {MPI_LXOR, "MPI_LXOR"},     {MPI_BXOR, "MPI_BXOR"},
      {MPI_MAXLOC, "MPI_MAXLOC"}, {MPI_MINLOC, "MPI_MINLOC"}};
  for (const auto &[handle, name] : predefined)
    if (op == handle)
      return name;
  return query(MPI_Op_commutative, op) != 0
             ? "user-defined and commutative"
             : "user-defined and non-commutative";
}

std::string op_error(MPI_Op op) {
  if (op == MPI_OP_NULL)
    return "op is MPI_OP_NULL";
  return op == MPI_REPLACE || op == MPI_NO_OP
             ? "op is for one-sided communication only"
             : "";
}

/// Collective. Libraries allow more pairs than the standard, so this asks, on a
/// communicator where a refusal leaves no other rank waiting.
bool library_accepts(MPI_Comm comm, int rank, MPI_Datatype type, MPI_Op op) {
  const OwnedComm alone = try_to_derive(comm, [&](MPI_Comm *made) {
    return MPI_Comm_split(comm, rank, 0, made);
  });
  if (!alone)
    raise_here("communicator", "MPI has none left to check a reduction on");
  MPI_Comm_set_errhandler(alone.get(), MPI_ERRORS_RETURN);
  const char operand = 0;
  char result = 0;
  return MPI_Reduce(&operand, &result, 0, type, op, 0, alone.get()) ==
         MPI_SUCCESS;
}

} // namespace

Reduction::Reduction(const char *name, MPI_Comm original, int count,
                     MPI_Datatype datatype, MPI_Op op)
    : Operation(name, original), count(count), type(checked(datatype, op)),
      op(op, datatype), order(this->op.order_on(ranks)) {
  reduce_op = &this->op;
  layout.set_result({result()});
  layout.sent = layout.received;
  layout.bytes = result().bytes();
  tag = name_of(op) + ", " + std::to_string(type.size()) + "-byte elements" +
        (type.has_gaps(count) ? " with gaps" : "") +
        (order == Order::any ? "" : ", in one grouping");
  // Open MPI's ring overruns its temporary buffer on other types.
  avoid_library_if(!type.is_struct_like());
  // It groups the operands in its own way.
  library_gives_same_bits = order == Order::any;
}

MPI_Datatype Reduction::checked(MPI_Datatype datatype, MPI_Op given) const {
  check({count_error("count", count), type_error("datatype", datatype),
         op_error(given)});
  const TypeSignature element = TypeSignature::of(datatype);
  require_same(comm, name,
               {{"count", count}, {"the size of datatype", element.bytes}});
  require_same(comm, name, "op", name_of(given));

  const bool is_accepted = library_accepts(comm, rank, datatype, given);
  const bool matches = element.matches(broadcast_value(comm, element));
  check({is_accepted ? ""
                     : "datatype is not committed, or op is not defined on it",
         matches ? "" : "datatype holds other basic types than on rank 0"});
  return datatype;
}

} // namespace apollo::mpi::detail::collectives
