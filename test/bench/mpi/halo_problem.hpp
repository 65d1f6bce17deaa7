// Two ranks, each with a block of doubles, that are neighbours along one axis.
#pragma once

#include <apollo/mpi/halo.hpp>

#include <array>
#include <stdexcept>
#include <vector>

namespace apollo::bench {

using Extents = std::array<int, 3>;

class HaloProblem {
public:
  HaloProblem(Extents extents, int axis, bool is_periodic)
      : extents(extents), axis(axis),
        cells(std::size_t(extents[0] + 2) * (extents[1] + 2) *
              (extents[2] + 2)) {
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size != 2)
      throw std::runtime_error("start it on two ranks");
    Extents ranks{1, 1, 1};
    Extents periods{};
    ranks[axis] = 2;
    periods[axis] = is_periodic ? 1 : 0;
    MPI_Cart_create(MPI_COMM_WORLD, 3, ranks.data(), periods.data(), 0, &comm);
    MPI_Comm_rank(comm, &rank);
    MPI_Cart_shift(comm, axis, 1, &neighbours[0], &neighbours[1]);
  }
  HaloProblem(const HaloProblem &) = delete;
  HaloProblem &operator=(const HaloProblem &) = delete;
  ~HaloProblem() { MPI_Comm_free(&comm); }

  mpi::HaloExchange<double> exchange(const std::string &name = "") const {
    return {comm, {{extents.begin(), extents.end()}}, name};
  }

  /// The slower rank's seconds for `work(array)`, which must fill the halo.
  template <class Work> double time(Work work) {
    ++version;
    for (const int layer : {1, extents[axis]})
      for_each_in(
          layer, [&](double &cell, int i) { cell = value_of(rank, layer, i); });
    MPI_Barrier(comm);
    const double start = MPI_Wtime();
    work(cells.data());
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, comm);
    check(neighbours[0], extents[axis], 0);
    check(neighbours[1], 1, extents[axis] + 1);
    return seconds;
  }

  const Extents extents;
  const int axis;
  MPI_Comm comm = MPI_COMM_NULL;
  std::array<int, 2> neighbours{}; ///< Below and above.

private:
  template <class Visit> void for_each_in(int layer, Visit visit) {
    const Extents strides{(extents[1] + 2) * (extents[2] + 2), extents[2] + 2,
                          1};
    const int one = (axis + 1) % 3;
    const int other = (axis + 2) % 3;
    int count = 0;
    for (int i = 1; i <= extents[one]; ++i)
      for (int j = 1; j <= extents[other]; ++j)
        visit(cells[(layer * strides[axis]) + (i * strides[one]) +
                    (j * strides[other])],
              count++);
  }

  double value_of(int owner, int layer, int i) const {
    return (((((version * 2.0) + owner) * 1e3) + layer) * 1e6) + i;
  }

  void check(int owner, int their_layer, int layer) {
    for_each_in(layer, [&](double cell, int i) {
      if (cell !=
          (owner == MPI_PROC_NULL ? 0 : value_of(owner, their_layer, i)))
        throw std::runtime_error("a halo is wrong");
    });
  }

  std::vector<double> cells;
  int rank = 0;
  int version = 0;
};

} // namespace apollo::bench
