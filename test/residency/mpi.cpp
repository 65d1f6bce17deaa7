// MPI's buffers are current, and Apollo's halo exchange moves only the faces.
// REQUIRES: mpi
// RUN: %{build-app} %s -lapollo-mpi %{mpi} && %{retarget} app
// RUN: %{tracked} %{mpirun} 2 ./app 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-COUNT-2: emulated-gpu: launches={{[1-9][0-9]}}
// RUN: %{tracked} %{mpirun} 2 ./app halo 2>&1 | FileCheck %s --check-prefix=HALO
// HALO-COUNT-2: emulated-gpu: launches={{[0-9]+}} to={{[0-9]?[0-9]?[0-9]?[0-9]?[0-9]}} from={{[0-9]?[0-9]?[0-9]?[0-9]?[0-9]}}{{ }}
#include <apollo/apollo.hpp>
#include <apollo/mpi/mpi.hpp>

#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

using namespace apollo;

constexpr int n = 20000;
static int rank = 0;
static int peer = 0;
static int tag = 0;

using Array = std::unique_ptr<long[]>;

static void fill(long *x, long value, int count = n) {
  forall<gpu_parallel_exec>(0, count, [=](int i) { x[i] = value + i; });
}

static void expect(const char *name, const long *x, long value, int count = n,
                   long slope = 1) {
  const ReduceSum<int> wrong(0);
  forall<gpu_parallel_exec>(
      0, count, [=](int i) { wrong += x[i] != value + (slope * i) ? 1 : 0; });
  if (wrong.get() != 0) {
    std::printf("%s: %d values are wrong\n", name, wrong.get());
    std::exit(1);
  }
}

/// Both arrays are on the device when it is called, and it sends to the peer.
template <class Call> static void check(const char *name, Call call) {
  const Array out(new long[n]);
  const Array in(new long[n]);
  for (int round = 0; round < 2; ++round) {
    fill(out.get(), (++tag * 10) + rank);
    fill(in.get(), -1);
    call(out.get(), in.get());
    expect(name, in.get(), (tag * 10) + peer);
  }
}

static void point_to_point(MPI_Comm all) {
  check("blocking", [&](long *out, long *in) {
    MPI_Sendrecv(out, n, MPI_LONG, peer, 0, in, n, MPI_LONG, peer, 0, all,
                 MPI_STATUS_IGNORE);
  });
  // A kernel writes the rest of the page on which a message is arriving.
  check("overlapped", [&](long *out, long *in) {
    MPI_Request requests[2];
    MPI_Irecv(in + 100, n - 100, MPI_LONG, peer, 0, all, &requests[0]);
    fill(in, -5, 100);
    MPI_Barrier(all);
    MPI_Isend(out + 100, n - 100, MPI_LONG, peer, 0, all, &requests[1]);
    fill(in, (tag * 10) + peer, 100);
    for (int left = 2, count = 0, indices[2]; left > 0; left -= count)
      MPI_Waitsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
  });
  check("persistent", [&](long *out, long *in) {
    MPI_Request requests[2];
    MPI_Recv_init(in, n, MPI_LONG, peer, 0, all, &requests[0]);
    MPI_Send_init(out, n, MPI_LONG, peer, 0, all, &requests[1]);
    for (const int value : {0, tag * 10}) {
      fill(out, value + rank);
      fill(in, -2);
      MPI_Startall(2, requests);
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
  });
}

static void others(MPI_Comm all) {
  check("collectives", [&](long *out, long *in) {
    MPI_Allreduce(out, in, n, MPI_LONG, MPI_SUM, all);
    expect("sum", in, (tag * 20) + 1, n, 2);
    const int counts[] = {rank == 0 ? 0 : n, rank == 0 ? n : 0};
    const int starts[] = {0, 0};
    MPI_Request request;
    MPI_Ialltoallv(out, counts, starts, MPI_LONG, in, counts, starts, MPI_LONG,
                   all, &request);
    for (int is_done = 0; is_done == 0;)
      MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  });
  check("window", [&](long *out, long *in) {
    MPI_Win window;
    MPI_Win_create(in, n * sizeof(long), 1, MPI_INFO_NULL, all, &window);
    fill(in, -3);
    MPI_Win_fence(0, window);
    MPI_Put(out, n, MPI_LONG, peer, 0, n, MPI_LONG, window);
    MPI_Win_fence(0, window);
    expect("open window", in, (tag * 10) + peer);
    MPI_Win_free(&window);
  });
  check("file", [&](long *out, long *in) {
    MPI_File file;
    MPI_File_open(all, "checkpoint", MPI_MODE_CREATE | MPI_MODE_RDWR,
                  MPI_INFO_NULL, &file);
    MPI_Request request;
    MPI_File_iwrite_at(file, MPI_Offset{rank} * n * 8, out, n, MPI_LONG,
                       &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(all);
    MPI_File_sync(file);
    MPI_File_read_at_all(file, MPI_Offset{peer} * n * 8, in, n, MPI_LONG,
                         MPI_STATUS_IGNORE);
    MPI_File_close(&file);
  });
  check("addresses", [&](long *out, long *in) {
    MPI_Aint address = 0;
    MPI_Get_address(out, &address);
    MPI_Datatype type;
    MPI_Type_create_hindexed_block(1, n, &address, MPI_LONG, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv(MPI_BOTTOM, 1, type, peer, 0, in, n, MPI_LONG, peer, 0, all,
                 MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
  });
}

static void halo(MPI_Comm all) {
  constexpr int side = 200;
  constexpr int pitch = side + 2;
  const int ranks[] = {2, 1};
  const int is_periodic[] = {1, 1};
  MPI_Comm grid;
  MPI_Cart_create(all, 2, ranks, is_periodic, 0, &grid);
  mpi::HaloExchange<long> faces(grid, {{side, side}});
  const Array cells(new long[std::size_t{pitch} * pitch]);
  for (int step = 0; step < 5; ++step) {
    fill(cells.get(), (step * 10) + rank, pitch * pitch);
    faces.exchange(cells.get());
    expect("halo", cells.get() + 1, (step * 10) + peer + (side * pitch) + 1,
           side);
  }
  MPI_Comm_free(&grid);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  peer = 1 - rank;
  if (argc > 1) {
    halo(MPI_COMM_WORLD);
  } else {
    point_to_point(MPI_COMM_WORLD);
    others(MPI_COMM_WORLD);
  }
  MPI_Finalize();
}
