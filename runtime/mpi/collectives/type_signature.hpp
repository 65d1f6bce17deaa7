// A digest of a sequence of basic types. MPI demands that both ends of a
// message have the same sequence, however they lay it out.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <string>

namespace apollo::mpi::detail::collectives {

/// Plain data, which ranks exchange as bytes.
struct TypeSignature {
  static TypeSignature of(MPI_Datatype type);
  TypeSignature times(MPI_Count count) const;

  /// Why this cannot receive what `sender` sends. Empty if it can.
  std::string mismatch(const TypeSignature &sent, int sender) const;
  bool matches(const TypeSignature &other) const;

  MPI_Count bytes = 0;
  /// A polynomial in the types, and its base to the power of their number.
  std::uint64_t hash = 0;
  std::uint64_t shift = 1;
  /// Nonzero if only the size can be compared, as with MPI_PACKED.
  std::uint64_t is_untyped = 0;
};

} // namespace apollo::mpi::detail::collectives
