// Resident arrays, the program's own mappings and untracked memory, in the same
// launches as tracked arrays.
// RUN: %{heap-case} %s
// LAUNCHES: 40
#include "case.hpp"

static void add(double *to, const double *from, int count) {
  forall<gpu_parallel_exec>(0, count, [=](int i) { to[i] += from[i]; });
}

static double global[N];

int main() {
  auto u = filled(N, 1);
  auto v = filled(N, 2);
  auto small = filled(100, 3);
  double local[1000] = {};
  for (int round = 0; round < 5; ++round) {
    add(u.data(), v.data(), N);
    {
      const Resident part(u.data() + 1000, 5000);
      add(u.data(), v.data(), N);
      add(v.data(), u.data(), N);
      part.to_host();
      u[2000] = u[9000] = round;
      part.host_changed();
    }
    add(global, u.data(), N);
    add(local, v.data(), 1000);
    add(small.data(), v.data(), 100);
    add(u.data(), small.data(), 100);

    ResidentArray<double> ones(N, 1);
    add(v.data(), ones.data(), N);
  }

  double *x = u.data();
#pragma omp target data map(tofrom : x[0 : N])
  add(x, v.data(), N);
  add(v.data(), x, N);

  print("u", u);
  print("v", v);
  print("global", global, N);
  print("local", local, 1000);
}
