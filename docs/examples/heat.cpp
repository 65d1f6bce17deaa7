// Heat diffuses on a periodic square. The halo exchange overlaps the work on
// the interior, and is tuned together with the sum that checks the total.
//
//   mpicxx -std=c++17 -O2 heat.cpp -lapollo-mpi && mpirun -n 4 ./a.out
#include <apollo/mpi/mpi.hpp>

#include <cmath>
#include <cstdio>
#include <vector>

namespace {

constexpr int n = 32; // Each rank owns n x n cells.
constexpr int row = n + 2;
constexpr int steps = 600;

using Field = std::vector<double>;

/// Updates the cells that touch the halo, or the others. Returns their heat.
double diffuse(const Field &u, Field &next, bool on_edge) {
  double heat = 0;
  for (int i = 1; i <= n; ++i)
    for (int j = 1; j <= n; ++j)
      if (on_edge == (i == 1 || i == n || j == 1 || j == n)) {
        const int c = (i * row) + j;
        next[c] = (u[c] + u[c - 1] + u[c + 1] + u[c - row] + u[c + row]) / 5;
        heat += next[c];
      }
  return heat;
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int ranks = 0;
  int rank = 0;
  int dims[2] = {0, 0};
  const int periodic[2] = {1, 1};
  MPI_Comm cart = MPI_COMM_NULL;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  MPI_Dims_create(ranks, 2, dims);
  MPI_Cart_create(MPI_COMM_WORLD, 2, dims, periodic, 1, &cart);
  MPI_Comm_rank(cart, &rank);

  apollo::mpi::HaloExchange<double> halo(cart, {{n, n}});
  apollo::mpi::Allreduce sum(1, MPI_DOUBLE, MPI_SUM, cart);
  apollo::mpi::Region region(cart);

  Field u(halo.size());
  Field next(halo.size());
  u[row + 1] = rank == 0 ? 1 : 0;
  bool is_conserved = true;
  for (int step = 0; step < steps; ++step) {
    region.begin();
    halo.start(u.data());
    double heat = diffuse(u, next, false);
    halo.wait();
    heat += diffuse(u, next, true);
    sum(MPI_IN_PLACE, &heat);
    region.end();
    u.swap(next);
    is_conserved = is_conserved && std::abs(heat - 1) < 1e-9;
  }

  if (rank == 0)
    std::printf("heat is %s; halo: %s; sum: %s\n",
                is_conserved ? "conserved" : "LOST",
                halo.choice().implementation.c_str(),
                sum.choice().implementation.c_str());
  MPI_Finalize();
  return is_conserved ? 0 : 1;
}
