// Halos of Resident arrays, for the strict device. With "counted" it prints
// what that should count, and otherwise goes through the states of an array.
#include "mpi/halo/mesh.hpp"

#include <apollo/apollo.hpp>

#include <cstdio>
#include <optional>

namespace {

using namespace apollo;
using Value = std::uint64_t;
using Values = std::vector<Value>;
using Halo = mpi::HaloExchange<Value>;

void require_that(bool holds, const std::string &what) {
  if (holds)
    return;
  std::fprintf(stderr, "wrong halo: %s\n", what.c_str());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

void assign_on(bool device, Value *to, const Value *from, std::size_t begin,
               std::size_t end, Value plus = 0) {
  const auto body = [=](std::size_t i) { to[i] = from[i] + plus; };
  if (device)
    forall<gpu_parallel_exec>(begin, end, body);
  else
    forall<cpu_serial_exec>(begin, end, body);
}

/// All faces travel, and two of them have rows of 8 bytes.
void count_traffic() {
  constexpr std::size_t steps = 20;
  const test::Grid grid({1, 1, 0}, {1, 1, 1});
  const test::Mesh mesh(grid, {{20, 16, 12}, {1, 1, 1}});
  Halo halo(grid.comm, mesh.shape);
  const std::size_t size = halo.size();
  const Values before = mesh.before<Value>(0);
  const Values after = mesh.after<Value>(0);
  const Resident keep_before(before.data(), size);
  const Resident keep_after(after.data(), size);
  ResidentArray<Value> array(size, for_overwrite);
  ResidentArray<Value> faults(size);

  for (std::size_t step = 0; step < steps; ++step) {
    Value *now = array.data();
    assign_on(true, now, before.data(), 0, size, step);
    halo.exchange(now);
    const Value *right = after.data();
    Value *wrong = faults.data();
    forall<gpu_parallel_exec>(std::size_t(0), size, [=](std::size_t i) {
      wrong[i] |= now[i] ^ (right[i] + step);
    });
  }
  faults.to_host();
  require_that(Values(faults.data(), faults.data() + size) == Values(size),
               "on the device");

  const auto &n = mesh.shape.extents;
  const std::size_t faces =
      2 * sizeof(Value) * ((n[0] * n[1]) + (n[1] * n[2]) + (n[0] * n[2]));
  const std::size_t whole = size * sizeof(Value);
  std::fprintf(stderr, "expected: launches=%zu to=%zu from=%zu\n",
               steps * (2 + 6 + 6), (3 * whole) + (steps * faces),
               whole + (steps * faces));
}

/// Each bit of `way` chooses between two ways of using the array.
template <class Exchange>
void try_way(Exchange &halo, const test::Mesh &mesh, Values &array, int way) {
  const auto has = [&](int bit) { return (way >> bit & 1) != 0; };
  const std::size_t size = array.size();
  const Values before = mesh.before<Value>(way);
  Values seen(size);
  assign_on(has(0), array.data(), before.data(), 0, size / 3);
  assign_on(has(1), array.data(), before.data(), size / 3, size);
  halo.start(array.data());
  // As a stencil on the interior does, this fetches the halo's bytes too.
  if (has(2))
    assign_on(!has(1), seen.data(), array.data(), 0, size);
  halo.wait();
  assign_on(has(3), seen.data(), array.data(), 0, size);
  require_that(seen == mesh.after<Value>(way), "way " + std::to_string(way));
  assign_on(!has(3), seen.data(), array.data(), 0, size);
  require_that(seen == mesh.after<Value>(way),
               "the other copy, way " + std::to_string(way));
}

template <class Exchange>
void try_all_ways(Exchange &&halo, const test::Mesh &mesh,
                  std::size_t left_out = 0) {
  Values array = mesh.before<Value>(0);
  const Resident keep(array.data(), array.size() - left_out);
  for (int way = 0; way < 16; ++way)
    try_way(halo, mesh, array, way);
}

void try_resident_made_in_flight(Halo &&halo, const test::Mesh &mesh) {
  Values array = mesh.before<Value>(0);
  Values seen(array.size());
  halo.start(array.data());
  const Resident keep(array.data(), array.size());
  assign_on(true, seen.data(), array.data(), 0, array.size());
  halo.wait();
  assign_on(true, seen.data(), array.data(), 0, array.size());
  require_that(seen == mesh.after<Value>(0), "Resident since start()");
}

/// The halo arrives between a kernel that writes the array and its fetch.
void try_resident_written_in_flight(Halo &halo, const test::Mesh &mesh) {
  Values array = mesh.before<Value>(0);
  const Values same = array;
  std::size_t middle = 0;
  for (std::size_t axis = 0; axis < mesh.shape.extents.size(); ++axis) {
    const std::size_t length =
        mesh.shape.extents[axis] + (2 * mesh.shape.widths[axis]);
    middle = (middle * length) + (length / 2);
  }
  middle *= mesh.shape.components;
  // The first start() waits for all ranks.
  halo.start(array.data());
  halo.wait();
  array = same;
  if (test::world_rank() != 0)
    MPI_Barrier(MPI_COMM_WORLD);
  halo.start(array.data());
  {
    const Resident keep(array.data(), array.size());
    // A mask keeps the analysis from narrowing what is fetched.
    Values mask(array.size());
    mask[middle] = 1;
    const Value *is_written = mask.data();
    Value *cells = array.data();
    const Value value = same[middle];
    forall<gpu_parallel_exec>(std::size_t(0), array.size(), [=](std::size_t i) {
      if (is_written[i] != 0)
        cells[i] = value;
    });
    if (test::world_rank() == 0)
      MPI_Barrier(MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
  }
  halo.wait();
  require_that(array == mesh.after<Value>(0), "written since start()");
}

void try_states() {
  const test::Grid grid({1, 0, 1}, {0, 1, 1});
  const test::Mesh mesh(grid, {{6, 7, 8}, {1, 2, 1}, 2, true});
  for (const char *name :
       {"isend_irecv-aao-datatype", "persistent-aao-datatype",
        "neighbor-aao-datatype", "post_get-aao-datatype", "shared-aao-hand"})
    try_all_ways(Halo(grid.comm, mesh.shape, name), mesh);

  try_resident_made_in_flight(Halo(grid.comm, mesh.shape), mesh);
  Halo by_datatype(grid.comm, mesh.shape, "isend_irecv-aao-datatype");
  try_resident_written_in_flight(by_datatype, mesh);
  // A part of it is not Resident.
  try_all_ways(Halo(grid.comm, mesh.shape), mesh, 600);
  // As in a file that was compiled without an offload target.
  try_all_ways(mpi::detail::UntypedHalo(
                   grid.comm, mesh.shape, sizeof(Value),
                   [](const detail::BlockCopy &) { return false; }, ""),
               mesh);
#pragma omp parallel num_threads(2)
#pragma omp master
  try_all_ways(Halo(grid.comm, mesh.shape), mesh);
}

} // namespace

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (argc > 1 && argv[1] == std::string("counted"))
    count_traffic();
  else
    try_states();
  MPI_Finalize();
}
