// Collectives on Resident arrays, for the strict device at two ranks. Device
// kernels write each buffer before a call, and read it afterwards.
#include <apollo/apollo.hpp>
#include <apollo/mpi/collectives.hpp>

#include <cstdio>
#include <optional>
#include <vector>

namespace {

using namespace apollo;

constexpr int length = 4096;

void fill_on_device(ResidentArray<int> &array, int value) {
  int *data = array.data();
  forall<gpu_parallel_exec>(0, length, [=](int i) { data[i] = value; });
}

std::vector<int> read_on_device(const ResidentArray<int> &array) {
  std::vector<int> seen(length);
  int *to = seen.data();
  const int *from = array.data();
  forall<gpu_parallel_exec>(0, length, [=](int i) { to[i] = from[i]; });
  return seen;
}

void require_values(const ResidentArray<int> &array,
                    const std::vector<int> &right, const char *what) {
  if (read_on_device(array) == right)
    return;
  std::fprintf(stderr, "stale values after %s\n", what);
  MPI_Abort(MPI_COMM_WORLD, 1);
}

void try_collectives(int rank, const char *name) {
  ResidentArray<int> in(length);
  ResidentArray<int> out(length);
  const auto reset = [&](int base) {
    fill_on_device(in, base + rank);
    fill_on_device(out, -base);
  };
  const auto all = [](int value) { return std::vector<int>(length, value); };

  mpi::Allreduce sum(length, MPI_INT, MPI_SUM, MPI_COMM_WORLD, name);
  reset(10);
  sum(in.data(), out.data());
  require_values(out, all(21), "allreduce");
  reset(20);
  sum(MPI_IN_PLACE, in.data());
  require_values(in, all(41), "allreduce in place");
  reset(30);
  sum.start(in.data(), out.data());
  // Such a fetch and upload follow from kernels with wide extents.
  out.to_host();
  read_on_device(out);
  sum.wait();
  require_values(out, all(61), "start and wait");

  reset(40);
  mpi::Bcast(length, MPI_INT, 1, MPI_COMM_WORLD, name)(in.data());
  require_values(in, all(41), "bcast");

  reset(50);
  const int counts[] = {1, 1};
  const int places[] = {5, 3000};
  mpi::Allgatherv(1, MPI_INT, counts, places, MPI_INT, MPI_COMM_WORLD,
                  name)(in.data(), out.data());
  std::vector<int> gathered = all(-50);
  gathered[places[0]] = 50;
  gathered[places[1]] = 51;
  require_values(out, gathered, "allgatherv with a gap");
}

/// Between start() and wait(), a kernel writes to the gap in the result, and
/// the host fetches the whole array.
void try_kernel_in_flight(int rank, const char *name,
                          bool is_resident_at_start) {
  const int counts[] = {1, 1};
  const int places[] = {0, length - 1};
  mpi::Allgatherv plan(1, MPI_INT, counts, places, MPI_INT, MPI_COMM_WORLD,
                       name);
  std::vector<int> out(length, -1);
  int *data = out.data();
  std::optional<Resident> keep;
  if (is_resident_at_start)
    keep.emplace(data, length);
  const int own = 60 + rank;
  plan.start(&own, data);
  if (!keep)
    keep.emplace(data, length);
  const auto write_to_gap = [&](int value) {
    forall<gpu_parallel_exec>(0, length, [=](int i) {
      if (i != 0 && i != length - 1)
        data[i] = value;
    });
  };
  write_to_gap(6);
  MPI_Barrier(MPI_COMM_WORLD);
  keep->to_host();
  write_to_gap(7);
  plan.wait();
  keep.reset();
  std::vector<int> right(length, 7);
  right.front() = 60;
  right.back() = 61;
  if (out != right) {
    std::fprintf(stderr, "wrong values after a kernel during %s\n", name);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (const char *name : {"library", "linear"}) {
    try_collectives(rank, name);
    try_kernel_in_flight(rank, name, true);
    try_kernel_in_flight(rank, name, false);
  }
  MPI_Finalize();
}
