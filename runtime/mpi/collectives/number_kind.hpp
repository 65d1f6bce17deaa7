// What the elements of a predefined datatype are.
#pragma once

#include <mpi.h>

#include <cstdint>

namespace apollo::mpi::detail::collectives {

/// With the size of the datatype, this tells its C++ type.
enum class NumberKind : std::uint8_t {
  unknown,
  signed_integer,
  unsigned_integer,
  real,
  complex,
  long_real,
  long_complex,
  integer_with_int,
  real_with_int,
  long_real_with_int,
  real_with_real
};

/// Unknown for derived types, and for those whose format depends on the Fortran
/// compiler. A `real` of 16 bytes is one of these, unlike a `long_real`.
NumberKind number_kind_of(MPI_Datatype type);

} // namespace apollo::mpi::detail::collectives
