// How a datatype was made.
#pragma once

#include <mpi.h>

namespace apollo::mpi::detail::collectives {

struct Envelope {
  int combiner = MPI_COMBINER_NAMED;
  int integers = 0;
  int addresses = 0;
  int types = 0;
  /// MPI_Type_get_contents refuses such a type, which only MPI 4 can make.
  bool has_large_counts = false;

  /// Also Fortran's types of a given precision, which must not be freed.
  bool is_predefined() const {
    return combiner == MPI_COMBINER_NAMED ||
           combiner == MPI_COMBINER_F90_INTEGER ||
           combiner == MPI_COMBINER_F90_REAL ||
           combiner == MPI_COMBINER_F90_COMPLEX;
  }
};

inline Envelope envelope_of(MPI_Datatype type) {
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

} // namespace apollo::mpi::detail::collectives
