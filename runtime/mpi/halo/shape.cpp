#include "mpi/halo/shape.hpp"

#include "mpi/support/agreement.hpp"
#include "mpi/support/query.hpp"

#include <algorithm>
#include <array>
#include <climits>

namespace apollo::mpi::detail {
namespace {

using std::to_string;

constexpr int max_axes = 3;

std::string along(std::size_t axis) { return " along axis " + to_string(axis); }

std::vector<HaloAxis> grid_of(MPI_Comm comm) {
  if (query(MPI_Topo_test, comm) != MPI_CART)
    raise_here(halo_operation, "the communicator is not Cartesian; make one "
                               "with MPI_Cart_create");
  const int count = query(MPI_Cartdim_get, comm);
  if (count < 1 || count > max_axes)
    raise_here(halo_operation, "the communicator has " + to_string(count) +
                                   " dimensions, not one to three");
  std::array<int, max_axes> ranks{};
  std::array<int, max_axes> periods{};
  std::array<int, max_axes> coordinates{};
  MPI_Cart_get(comm, count, ranks.data(), periods.data(), coordinates.data());
  std::vector<HaloAxis> axes(count);
  for (int i = 0; i < count; ++i)
    axes[i] = {0, 0, ranks[i], coordinates[i], periods[i] != 0};
  return axes;
}

std::int64_t width_of(const HaloShape &shape, std::size_t axis) {
  return shape.widths[shape.widths.size() == 1 ? 0 : axis];
}

std::string error_in_numbers(const HaloShape &shape, std::size_t axes,
                             std::size_t element_size) {
  const std::string for_axes = " for a communicator of " + to_string(axes) +
                               (axes == 1 ? " dimension" : " dimensions");
  if (shape.extents.size() != axes)
    return "the number of extents is " + to_string(shape.extents.size()) +
           for_axes;
  if (shape.widths.size() != axes && shape.widths.size() != 1)
    return "the number of widths is " + to_string(shape.widths.size()) +
           for_axes;
  if (shape.components < 1)
    return "the number of components is " + to_string(shape.components);

  std::int64_t bytes = 0;
  bool overflows =
      __builtin_mul_overflow(shape.components, element_size, &bytes);
  for (std::size_t i = 0; i < axes; ++i) {
    const std::int64_t width = width_of(shape, i);
    if (shape.extents[i] < 1)
      return "the extent" + along(i) + " is " + to_string(shape.extents[i]);
    if (width < 0)
      return "the width" + along(i) + " is " + to_string(width);
    std::int64_t cells = 0;
    overflows = overflows || __builtin_mul_overflow(width, 2, &cells) ||
                __builtin_add_overflow(cells, shape.extents[i], &cells) ||
                __builtin_mul_overflow(bytes, cells, &bytes);
  }
  return overflows ? "the array is too large to be addressed" : "";
}

/// No edge or corner is larger than a face, once no block is too thin.
std::string error_in_faces(const CheckedShape &shape) {
  for (std::size_t i = 0; i < shape.axes.size(); ++i) {
    const HaloAxis &axis = shape.axes[i];
    if (!axis.has_neighbours())
      continue;
    if (axis.extent < axis.width)
      return "the block is thinner than the halo" + along(i) +
             ": its extent is " + to_string(axis.extent) + " and the width " +
             to_string(axis.width);
    const std::size_t bytes = shape.face_size(axis);
    if (axis.ranks > 1 && bytes > INT_MAX)
      return "the face" + along(i) + " has " + to_string(bytes) +
             " bytes, and MPI can count only to " + to_string(INT_MAX);
  }
  return "";
}

std::string mismatch_with_neighbours(MPI_Comm comm, const CheckedShape &shape) {
  std::array<std::uint64_t, max_axes> own{};
  std::transform(shape.axes.begin(), shape.axes.end(), own.begin(),
                 [](const HaloAxis &axis) { return axis.extent; });
  std::string error;
  for (std::size_t i = 0; i < shape.axes.size(); ++i) {
    if (!shape.axes[i].has_neighbours())
      continue;
    int below = MPI_PROC_NULL;
    int above = MPI_PROC_NULL;
    MPI_Cart_shift(comm, static_cast<int>(i), 1, &below, &above);
    auto theirs = own;
    MPI_Sendrecv(own.data(), max_axes, MPI_UINT64_T, above, 0, theirs.data(),
                 max_axes, MPI_UINT64_T, below, 0, comm, MPI_STATUS_IGNORE);
    for (std::size_t j = 0; j < own.size(); ++j)
      if (j != i && own[j] != theirs[j] && error.empty())
        error = "the extent" + along(j) + " is " + to_string(own[j]) +
                ", but it is " + to_string(theirs[j]) + " on rank " +
                to_string(below) + ", the neighbour" + along(i);
  }
  return error;
}

} // namespace

std::size_t CheckedShape::bytes() const {
  std::size_t total = cell_size;
  for (const HaloAxis &axis : axes)
    total *= axis.cells();
  return total;
}

std::size_t CheckedShape::face_size(const HaloAxis &axis) const {
  std::size_t total = cell_size;
  for (const HaloAxis &other : axes)
    total *= &other == &axis ? other.width : other.extent;
  return total;
}

CheckedShape check_shape(MPI_Comm comm, const HaloShape &shape,
                         std::size_t element_size) {
  require_same(comm, halo_operation, "the operation", halo_operation);
  std::vector<HaloAxis> axes = grid_of(comm);
  raise_any_error(comm, halo_operation,
                  error_in_numbers(shape, axes.size(), element_size));

  std::vector<NamedValue> common{
      {"the size of an element", static_cast<std::int64_t>(element_size)},
      {"the number of components", shape.components}};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    common.push_back({"the width" + along(i), width_of(shape, i)});
    axes[i].extent = shape.extents[i];
    axes[i].width = width_of(shape, i);
  }
  require_same(comm, halo_operation, common);
  require_same(comm, halo_operation, "corners",
               shape.corners ? "true" : "false");

  CheckedShape checked{axes, element_size * shape.components, shape.corners};
  const std::string mismatch = mismatch_with_neighbours(comm, checked);
  raise_any_error(comm, halo_operation,
                  mismatch.empty() ? error_in_faces(checked) : mismatch);
  return checked;
}

} // namespace apollo::mpi::detail
