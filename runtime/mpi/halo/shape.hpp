// A rank's block and its place in the grid, checked against all the others.
#pragma once

#include <apollo/mpi/halo.hpp>

#include <vector>

namespace apollo::mpi::detail {

/// The operation's name in errors, settings and history.
inline constexpr const char *halo_operation = "halo";

struct HaloAxis {
  std::size_t extent;
  std::size_t width;
  int ranks;
  int coordinate;
  bool is_periodic;

  bool has_neighbours() const {
    return width != 0 && (ranks > 1 || is_periodic);
  }
  std::size_t cells() const { return extent + (2 * width); }
};

struct CheckedShape {
  std::vector<HaloAxis> axes;
  std::size_t cell_size;
  bool corners;

  std::size_t bytes() const;
  /// The bytes that go to one neighbour along one of `axes`.
  std::size_t face_size(const HaloAxis &axis) const;
};

/// Collective. Throws Error on all ranks unless every array can be addressed
/// and every message fits both its receiver and an int.
CheckedShape check_shape(MPI_Comm comm, const HaloShape &shape,
                         std::size_t element_size);

} // namespace apollo::mpi::detail
