// MPI handles that free themselves. None may outlive MPI_Finalize.
#pragma once

#include <mpi.h>

#include <utility>

namespace apollo::mpi::detail {

template <class Handle, int (*Free)(Handle *)> class Owned {
public:
  Owned() = default;
  explicit Owned(Handle handle) : handle(handle), is_set(true) {}
  Owned(Owned &&other) noexcept { *this = std::move(other); }
  Owned &operator=(Owned &&other) noexcept {
    std::swap(handle, other.handle);
    std::swap(is_set, other.is_set);
    return *this;
  }
  ~Owned() {
    if (is_set)
      Free(&handle);
  }

  explicit operator bool() const { return is_set; }
  Handle get() const { return handle; }

private:
  Handle handle{};
  bool is_set = false;
};

using OwnedComm = Owned<MPI_Comm, MPI_Comm_free>;
using OwnedDatatype = Owned<MPI_Datatype, MPI_Type_free>;
using OwnedGroup = Owned<MPI_Group, MPI_Group_free>;
using OwnedOp = Owned<MPI_Op, MPI_Op_free>;
using OwnedWindow = Owned<MPI_Win, MPI_Win_free>;

inline OwnedDatatype commit(MPI_Datatype type) {
  MPI_Type_commit(&type);
  return OwnedDatatype(type);
}

} // namespace apollo::mpi::detail
