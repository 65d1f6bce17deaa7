// What the algorithms must know about a datatype.
#pragma once

#include "mpi/support/owned.hpp"

#include <algorithm>
#include <cstdint>

namespace apollo::mpi::detail::collectives {

/// MPI_BOTTOM is null, to which C++ allows nothing to be added.
inline void *displaced(const void *buffer, MPI_Aint bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(buffer) +
                                  bytes);
}

/// Bytes, counted from the address of a buffer.
struct ByteRange {
  MPI_Aint begin = 0;
  MPI_Aint end = 0;

  bool empty() const { return begin == end; }
  MPI_Aint size() const { return end - begin; }
  ByteRange moved_by(MPI_Aint bytes) const {
    return {begin + bytes, end + bytes};
  }
  /// The smallest range that holds both.
  ByteRange with(ByteRange other) const {
    if (empty() || other.empty())
      return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

/// How a datatype was made.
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

Envelope envelope_of(MPI_Datatype type);

class Datatype {
public:
  Datatype() = default;
  /// Keeps this very handle, which a user's operation may compare with its own.
  explicit Datatype(MPI_Datatype borrowed);
  explicit Datatype(OwnedDatatype made) : Datatype(made.get()) {
    owner = std::move(made);
  }
  /// Stays valid when the original is freed.
  static Datatype duplicate(MPI_Datatype type);
  /// Each element is `count` successive ones of `type`.
  static Datatype contiguous(int count, MPI_Datatype type);

  MPI_Datatype handle() const { return type; }
  MPI_Count size() const { return data_size; }
  MPI_Aint extent() const { return stride; }

  /// From the lowest byte of data in so many elements to the highest.
  ByteRange data_range(MPI_Aint count) const { return repeated(data, count); }
  /// Also their padding, which a user's operation may assign to.
  ByteRange padded_range(MPI_Aint count) const {
    return repeated(padded, count);
  }
  bool has_gaps(int count) const {
    return data.size() != data_size || (count > 1 && stride != data_size);
  }

  /// Whether it lies as a struct does: from its address on, within its extent.
  bool is_struct_like() const { return data.begin == 0 && data.end <= stride; }

private:
  ByteRange repeated(ByteRange first, MPI_Aint count) const;

  MPI_Datatype type = MPI_DATATYPE_NULL;
  OwnedDatatype owner;
  MPI_Count data_size = 0;
  MPI_Aint stride = 0;
  ByteRange data;
  ByteRange padded;
};

} // namespace apollo::mpi::detail::collectives
