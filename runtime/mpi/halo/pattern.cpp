#include "mpi/halo/pattern.hpp"

#include <algorithm>
#include <array>

namespace apollo::mpi::detail {
namespace {

/// -1, 0 or 1 for each axis.
using Direction = std::vector<int>;

/// In an order whose reverse has the opposite ones.
std::vector<Direction> directions_of(const CheckedShape &shape) {
  std::vector<Direction> all{{}};
  for (const HaloAxis &axis : shape.axes) {
    std::vector<Direction> longer;
    for (const Direction &start : all)
      for (const int step : {-1, 0, 1})
        if (step == 0 || axis.has_neighbours())
          longer.emplace_back(start).push_back(step);
    all = std::move(longer);
  }
  const auto is_unwanted = [&](const Direction &direction) {
    const auto steps = std::count_if(direction.begin(), direction.end(),
                                     [](int step) { return step != 0; });
    return steps == 0 || (steps > 1 && !shape.corners);
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_unwanted), all.end());
  return all;
}

/// The same bytes in as few and as long loops as can be.
StridedBlock simplified(StridedBlock block) {
  for (int pass = 0; pass < 2; ++pass)
    if (block.rows == 1 || block.row_stride == block.row_size)
      block = {block.offset,
               block.row_size * block.rows,
               block.planes,
               block.plane_stride,
               1,
               0};
  return block;
}

BlockPair blocks_of(const CheckedShape &shape, const Direction &direction) {
  // From the contiguous axis outwards.
  std::array<std::size_t, 3> counts{1, 1, 1};
  std::array<std::size_t, 4> strides{shape.cell_size};
  std::size_t out = 0;
  std::size_t in = 0;
  for (std::size_t i = 0; i < direction.size(); ++i) {
    const HaloAxis &axis = shape.axes[direction.size() - 1 - i];
    const int step = direction[direction.size() - 1 - i];
    counts[i] = step == 0 ? axis.extent : axis.width;
    strides[i + 1] = strides[i] * axis.cells();
    out += strides[i] * (step > 0 ? axis.extent : axis.width);
    if (step <= 0)
      in += strides[i] * (axis.width + (step < 0 ? axis.extent : 0));
  }
  const auto at = [&](std::size_t offset) {
    return simplified({offset, counts[0] * shape.cell_size, counts[1],
                       strides[1], counts[2], strides[2]});
  };
  return {at(out), at(in)};
}

int neighbour_of(MPI_Comm comm, const CheckedShape &shape,
                 const Direction &direction, int sign) {
  std::vector<int> place(direction.size());
  for (std::size_t i = 0; i < place.size(); ++i) {
    const HaloAxis &axis = shape.axes[i];
    place[i] = axis.coordinate + (sign * direction[i]);
    if (!axis.is_periodic && (place[i] < 0 || place[i] >= axis.ranks))
      return MPI_PROC_NULL;
  }
  int rank = MPI_PROC_NULL;
  MPI_Cart_rank(comm, place.data(), &rank);
  return rank;
}

/// The first axis along which it leads to another rank, or null.
const HaloAxis *crossed_axis(const CheckedShape &shape,
                             const Direction &direction) {
  for (std::size_t i = 0; i < direction.size(); ++i)
    if (direction[i] != 0 && shape.axes[i].ranks > 1)
      return &shape.axes[i];
  return nullptr;
}

} // namespace

HaloPattern::HaloPattern(MPI_Comm comm, const CheckedShape &shape)
    : comm(comm) {
  for (const Direction &direction : directions_of(shape)) {
    const BlockPair pair = blocks_of(shape, direction);
    const HaloAxis *crossed = crossed_axis(shape, direction);
    if (crossed == nullptr) {
      wraps.push_back(pair);
      continue;
    }
    blocks.push_back(pair);
    shifts.push_back({static_cast<int>(shifts.size()),
                      neighbour_of(comm, shape, direction, 1),
                      neighbour_of(comm, shape, direction, -1),
                      static_cast<int>(pair.out.size()),
                      crossed->coordinate % 2 == 0});
  }
}

} // namespace apollo::mpi::detail
