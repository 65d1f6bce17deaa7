#include "mpi/collectives/datatype.hpp"

namespace apollo::mpi::detail::collectives {

Envelope envelope_of(MPI_Datatype type) {
  Envelope envelope;
#if MPI_VERSION >= 4
  MPI_Count unused = 0;
  MPI_Count large_counts = 0;
  MPI_Type_get_envelope_c(type, &unused, &unused, &large_counts, &unused,
                          &envelope.combiner);
  envelope.has_large_counts = large_counts != 0;
  if (envelope.has_large_counts)
    return envelope;
#endif
  MPI_Type_get_envelope(type, &envelope.integers, &envelope.addresses,
                        &envelope.types, &envelope.combiner);
  return envelope;
}

Datatype::Datatype(MPI_Datatype borrowed) : type(borrowed) {
  MPI_Type_size_x(type, &data_size);
  MPI_Aint lower = 0;
  MPI_Aint length = 0;
  MPI_Type_get_true_extent(type, &lower, &length);
  data = {lower, lower + length};
  MPI_Type_get_extent(type, &lower, &stride);
  padded = data.with({lower, lower + std::max<MPI_Aint>(stride, 0)});
}

Datatype Datatype::duplicate(MPI_Datatype type) {
  return envelope_of(type).is_predefined()
             ? Datatype(type)
             : Datatype(make_type(MPI_Type_dup, type));
}

Datatype Datatype::contiguous(int count, MPI_Datatype type) {
  if (count == 1)
    return duplicate(type);
  const auto run = OwnedDatatype::make(MPI_Type_contiguous, count, type);
  // The extent of the run is something else if the type's is negative.
  return Datatype(make_type(MPI_Type_create_resized, run.get(), 0,
                            count * Datatype(type).extent()));
}

ByteRange Datatype::repeated(ByteRange first, MPI_Aint count) const {
  if (count == 0 || data_size == 0)
    return {};
  return first.with(first.moved_by((count - 1) * stride));
}

} // namespace apollo::mpi::detail::collectives
