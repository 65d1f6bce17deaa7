// MPI handles that free themselves. None may outlive MPI_Finalize.
#pragma once

#include "mpi/support/query.hpp"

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

  /// Calls an MPI function whose last argument is the handle that it makes.
  template <class Create, class... Arguments>
  static Owned make(Create create, Arguments... arguments) {
    return Owned(query<Handle>(create, arguments...));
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
using OwnedInfo = Owned<MPI_Info, MPI_Info_free>;
using OwnedOp = Owned<MPI_Op, MPI_Op_free>;
using OwnedWindow = Owned<MPI_Win, MPI_Win_free>;

/// As Owned::make(), and commits the type.
template <class Create, class... Arguments>
OwnedDatatype make_type(Create create, Arguments... arguments) {
  auto made = query<MPI_Datatype>(create, arguments...);
  MPI_Type_commit(&made);
  return OwnedDatatype(made);
}

} // namespace apollo::mpi::detail
