// A distributed array whose every value follows from its place in the whole.
#pragma once

#include "mpi/support/world.hpp"

#include <apollo/mpi/halo.hpp>

#include <cstdint>
#include <cstring>
#include <vector>

namespace apollo::test {

/// All ranks, as a Cartesian communicator.
class Grid {
public:
  /// Zeros among `ranks` are filled in as by MPI_Dims_create.
  Grid(std::vector<int> ranks, std::vector<int> periods)
      : ranks(std::move(ranks)), periods(std::move(periods)),
        place(this->ranks) {
    const int axes = static_cast<int>(place.size());
    MPI_Dims_create(world_size(), axes, this->ranks.data());
    MPI_Cart_create(MPI_COMM_WORLD, axes, this->ranks.data(),
                    this->periods.data(), 0, &comm);
    MPI_Cart_coords(comm, world_rank(), axes, place.data());
  }
  Grid(const Grid &) = delete;
  Grid &operator=(const Grid &) = delete;
  ~Grid() { MPI_Comm_free(&comm); }

  std::vector<int> ranks;
  std::vector<int> periods;
  std::vector<int> place;
  MPI_Comm comm = MPI_COMM_NULL;
};

/// Blocks grow by one cell with each step along an axis.
class Mesh {
public:
  /// `smallest` has a width for each axis.
  Mesh(const Grid &grid, const mpi::HaloShape &smallest) : shape(smallest) {
    cells.push_back({0, 0});
    for (std::size_t axis = 0; axis < grid.place.size(); ++axis)
      add_axis(grid, axis);
  }

  /// The array at some step, before or after its exchange.
  template <class T> std::vector<T> before(int step) const {
    return values<T>(step, 0);
  }
  template <class T> std::vector<T> after(int step) const {
    return values<T>(step, shape.corners ? 3 : 1);
  }

  mpi::HaloShape shape;

private:
  struct Cell {
    std::int64_t global; ///< Negative beyond an open boundary.
    int axes_outside;
  };

  void add_axis(const Grid &grid, std::size_t axis) {
    const std::int64_t least = shape.extents[axis];
    const auto first_of = [&](std::int64_t place) {
      return (place * least) + (place * (place - 1) / 2);
    };
    const std::int64_t whole = first_of(grid.ranks[axis]);
    const std::int64_t extent = shape.extents[axis] += grid.place[axis];
    const std::int64_t width = shape.widths[axis];
    std::vector<Cell> longer;
    for (const Cell cell : cells)
      for (std::int64_t i = -width; i < extent + width; ++i) {
        std::int64_t at = first_of(grid.place[axis]) + i;
        if (grid.periods[axis] != 0)
          at = (at + whole) % whole;
        const bool exists = cell.global >= 0 && at >= 0 && at < whole;
        longer.push_back({exists ? (cell.global * whole) + at : -1,
                          cell.axes_outside + (i < 0 || i >= extent ? 1 : 0)});
      }
    cells = std::move(longer);
  }

  /// What no neighbour fills differs from cell to cell and from rank to rank.
  template <class T> std::vector<T> values(int step, int most_outside) const {
    std::vector<T> array(cells.size() * shape.components);
    T *next = array.data();
    std::uint64_t unfilled = std::uint64_t(world_rank() + 1) << 32;
    for (const Cell cell : cells) {
      const bool is_filled =
          cell.global >= 0 && cell.axes_outside <= most_outside;
      std::uint64_t seed = is_filled ? cell.global : unfilled;
      ++unfilled;
      seed = (seed * 1009) + step;
      for (std::int64_t c = 0; c < shape.components; ++c) {
        seed = (seed * 6364136223846793005U) + 1442695040888963407U;
        const std::uint64_t bits = seed ^ (seed >> 32);
        static_assert(sizeof(T) <= sizeof bits);
        std::memcpy(next++, &bits, sizeof(T));
      }
    }
    return array;
  }

  std::vector<Cell> cells;
};

template <class T>
bool have_same_bytes(const std::vector<T> &one, const std::vector<T> &other) {
  return one.size() == other.size() &&
         std::memcmp(one.data(), other.data(), one.size() * sizeof(T)) == 0;
}

} // namespace apollo::test
