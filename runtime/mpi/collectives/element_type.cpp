#include "mpi/collectives/element_type.hpp"

#include "mpi/collectives/envelope.hpp"

#include <utility>

namespace apollo::mpi::detail::collectives {

ElementType::ElementType(MPI_Datatype type, bool is_owned)
    : type(type), is_owned(is_owned) {
  MPI_Type_size_x(type, &data_size);
  MPI_Aint lower = 0;
  MPI_Aint length = 0;
  MPI_Type_get_true_extent(type, &lower, &length);
  data = {lower, lower + length};
  MPI_Type_get_extent(type, &lower, &stride);
  padded = data.with({lower, lower + std::max<MPI_Aint>(stride, 0)});
}

ElementType::ElementType(ElementType &&other) noexcept
    : type(other.type), is_owned(std::exchange(other.is_owned, false)),
      data_size(other.data_size), stride(other.stride), data(other.data),
      padded(other.padded) {}

ElementType::~ElementType() {
  if (is_owned)
    MPI_Type_free(&type);
}

ElementType ElementType::duplicate(MPI_Datatype type) {
  if (envelope_of(type).is_predefined())
    return borrow(type);
  MPI_Datatype copy = MPI_DATATYPE_NULL;
  MPI_Type_dup(type, &copy);
  return adopt(copy);
}

ElementType ElementType::adopt(MPI_Datatype type) {
  MPI_Type_commit(&type);
  return {type, true};
}

ElementType ElementType::group(int count, MPI_Datatype type) {
  if (count == 1)
    return duplicate(type);
  MPI_Datatype run = MPI_DATATYPE_NULL;
  MPI_Type_contiguous(count, type, &run);
  // The extent of the run is something else if the type's is negative.
  MPI_Datatype resized = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(run, 0, count * borrow(type).extent(), &resized);
  MPI_Type_free(&run);
  return adopt(resized);
}

Span ElementType::repeated(Span first, MPI_Aint count) const {
  if (count == 0 || data_size == 0)
    return {};
  const MPI_Aint last = (count - 1) * stride;
  return first.with({first.begin + last, first.end + last});
}

} // namespace apollo::mpi::detail::collectives
