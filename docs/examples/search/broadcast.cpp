// Times MPI_Bcast, for `apollo-tune search broadcast.json`.
//
//   mpicxx -O2 broadcast.cpp -o broadcast
//   mpirun -np 4 ./broadcast BYTES ROUNDS
#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

/// The seconds of the slowest rank. Wrong data ends the job, and so fails the
/// combination that caused it.
double time_broadcast(std::vector<char> &data, int rank, int round) {
  std::vector<char> sent(data.size());
  for (std::size_t i = 0; i < sent.size(); ++i)
    sent[i] = static_cast<char>((i + static_cast<std::size_t>(round)) % 127);
  if (rank == 0)
    data = sent;

  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  MPI_Bcast(data.data(), static_cast<int>(data.size()), MPI_BYTE, 0,
            MPI_COMM_WORLD);
  double seconds = MPI_Wtime() - start;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);

  if (data != sent) {
    std::fprintf(stderr, "rank %d received wrong data\n", rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  return seconds;
}

} // namespace

int main(int argc, char **argv) {
  const int bytes = argc == 3 ? std::atoi(argv[1]) : 0;
  const int rounds = argc == 3 ? std::atoi(argv[2]) : 0;
  if (bytes < 1 || rounds < 1) {
    std::fprintf(stderr, "usage: %s BYTES ROUNDS\n", argv[0]);
    return 2;
  }
  MPI_Init(&argc, &argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);

  std::vector<char> data(bytes);
  std::vector<double> times(rounds);
  for (int round = 0; round < rounds; ++round)
    times[round] = time_broadcast(data, rank, round);
  std::sort(times.begin(), times.end());
  if (rank == 0)
    std::printf("%.3f microseconds\n", 1e6 * times[times.size() / 2]);
  MPI_Finalize();
}
