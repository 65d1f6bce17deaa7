// Each collective on doubles, as a plan and as the library's call. The size is
// that of one rank's message to another.
#pragma once

#include <apollo/mpi/collectives.hpp>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace apollo::bench {

class Problem {
public:
  void clear() { std::fill(received.begin(), received.end(), -1); }
  void check() const {
    if (received != right)
      throw std::runtime_error("a collective gave a wrong result");
  }

  int rank = world(MPI_Comm_rank);

protected:
  explicit Problem(int bytes)
      : count(bytes / static_cast<int>(sizeof(double))), counts(ranks, count),
        starts(ranks), sent(static_cast<std::size_t>(count) * ranks) {
    for (int peer = 0; peer < ranks; ++peer)
      starts[peer] = peer * count;
    for (int i = 0; i < count * ranks; ++i)
      sent[i] = value(rank, i);
  }

  /// Sums of these are exact.
  static double value(int rank, int index) { return (3.0 * index) + rank; }

  void expect_block(int peer, int first) {
    for (int i = 0; i < count; ++i)
      right.push_back(value(peer, first + i));
    received = right;
  }
  void expect_blocks(int first) {
    for (int peer = 0; peer < ranks; ++peer)
      expect_block(peer, first);
  }
  void expect_sum() {
    right.resize(count);
    for (int peer = 0; peer < ranks; ++peer)
      for (int i = 0; i < count; ++i)
        right[i] += value(peer, i);
    received = right;
  }

  int ranks = world(MPI_Comm_size);
  int count;
  std::vector<int> counts;
  std::vector<int> starts;
  std::vector<double> sent;
  std::vector<double> received;

private:
  static int world(int (*query)(MPI_Comm, int *)) {
    int answer = 0;
    query(MPI_COMM_WORLD, &answer);
    return answer;
  }

  std::vector<double> right;
};

struct AllreduceProblem : Problem {
  explicit AllreduceProblem(int bytes) : Problem(bytes) { expect_sum(); }
  void run_tuned() { plan(sent.data(), received.data()); }
  void run_library() {
    MPI_Allreduce(sent.data(), received.data(), count, MPI_DOUBLE, MPI_SUM,
                  MPI_COMM_WORLD);
  }

  mpi::Allreduce plan{count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD};
};

struct ReduceProblem : Problem {
  explicit ReduceProblem(int bytes) : Problem(bytes) {
    if (rank == 0)
      expect_sum();
  }
  void run_tuned() { plan(sent.data(), received.data()); }
  void run_library() {
    MPI_Reduce(sent.data(), received.data(), count, MPI_DOUBLE, MPI_SUM, 0,
               MPI_COMM_WORLD);
  }

  mpi::Reduce plan{count, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD};
};

struct BcastProblem : Problem {
  explicit BcastProblem(int bytes) : Problem(bytes) {
    if (rank != 0)
      expect_block(0, 0);
  }
  double *buffer() { return (rank == 0 ? sent : received).data(); }
  void run_tuned() { plan(buffer()); }
  void run_library() {
    MPI_Bcast(buffer(), count, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  }

  mpi::Bcast plan{count, MPI_DOUBLE, 0, MPI_COMM_WORLD};
};

struct AllgathervProblem : Problem {
  explicit AllgathervProblem(int bytes) : Problem(bytes) { expect_blocks(0); }
  void run_tuned() { plan(sent.data(), received.data()); }
  void run_library() {
    MPI_Allgatherv(sent.data(), count, MPI_DOUBLE, received.data(),
                   counts.data(), starts.data(), MPI_DOUBLE, MPI_COMM_WORLD);
  }

  mpi::Allgatherv plan{count,         MPI_DOUBLE, counts.data(),
                       starts.data(), MPI_DOUBLE, MPI_COMM_WORLD};
};

struct AlltoallProblem : Problem {
  explicit AlltoallProblem(int bytes) : Problem(bytes) {
    expect_blocks(starts[rank]);
  }
  void run_tuned() { plan(sent.data(), received.data()); }
  void run_library() {
    MPI_Alltoall(sent.data(), count, MPI_DOUBLE, received.data(), count,
                 MPI_DOUBLE, MPI_COMM_WORLD);
  }

  mpi::Alltoall plan{count, MPI_DOUBLE, count, MPI_DOUBLE, MPI_COMM_WORLD};
};

struct AlltoallvProblem : Problem {
  explicit AlltoallvProblem(int bytes) : Problem(bytes) {
    expect_blocks(starts[rank]);
  }
  void run_tuned() { plan(sent.data(), received.data()); }
  void run_library() {
    MPI_Alltoallv(sent.data(), counts.data(), starts.data(), MPI_DOUBLE,
                  received.data(), counts.data(), starts.data(), MPI_DOUBLE,
                  MPI_COMM_WORLD);
  }

  mpi::Alltoallv plan{counts.data(), starts.data(), MPI_DOUBLE,
                      counts.data(), starts.data(), MPI_DOUBLE,
                      MPI_COMM_WORLD};
};

} // namespace apollo::bench
