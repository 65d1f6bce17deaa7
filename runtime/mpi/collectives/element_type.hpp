// What the algorithms must know about a datatype.
#pragma once

#include <mpi.h>

#include <algorithm>

namespace apollo::mpi::detail::collectives {

/// Bytes, counted from the address of a buffer.
struct Span {
  MPI_Aint begin = 0;
  MPI_Aint end = 0;

  bool empty() const { return begin == end; }
  MPI_Aint size() const { return end - begin; }
  /// The smallest span that holds both.
  Span with(Span other) const {
    if (empty() || other.empty())
      return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

class ElementType {
public:
  /// Keeps this very handle, which a user's operation may compare with its own.
  static ElementType borrow(MPI_Datatype type) { return {type, false}; }
  /// Stays valid when the original is freed.
  static ElementType duplicate(MPI_Datatype type);
  /// Commits a new type, and frees it in the end.
  static ElementType adopt(MPI_Datatype type);
  /// Each element is `count` successive ones of `type`.
  static ElementType group(int count, MPI_Datatype type);

  ElementType(ElementType &&other) noexcept;
  ~ElementType();

  MPI_Datatype handle() const { return type; }
  MPI_Count size() const { return data_size; }
  MPI_Aint extent() const { return stride; }

  /// From the lowest byte of data in so many elements to the highest.
  Span data_span(MPI_Aint count) const { return repeated(data, count); }
  /// Also their padding, which a user's operation may assign to.
  Span padded_span(MPI_Aint count) const { return repeated(padded, count); }
  bool has_gaps(int count) const {
    return data.size() != data_size || (count > 1 && stride != data_size);
  }

  /// Whether it lies as a struct does: from its address on, within its extent.
  bool is_struct_like() const { return data.begin == 0 && data.end <= stride; }

private:
  ElementType(MPI_Datatype type, bool is_owned);
  Span repeated(Span first, MPI_Aint count) const;

  MPI_Datatype type;
  bool is_owned;
  MPI_Count data_size = 0;
  MPI_Aint stride = 0;
  Span data;
  Span padded;
};

} // namespace apollo::mpi::detail::collectives
