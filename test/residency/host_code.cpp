// Host code sees current values, and only the pages that it touches move.
// RUN: %{heap-case} %s
// LAUNCHES: 60
// MAX-TO: 2300000
// MAX-FROM: 2000000
// MAX-WAITS: 300
#include "case.hpp"

#include <cstring>
#include <numeric>

int main() {
  const int n = 10 * N;
  auto u = filled(n, 1);
  auto v = filled(N, 2);
  for (int step = 0; step < 30; ++step) {
    u[0] = u[n - 2];
    std::memcpy(&u[n - 1], &u[1], sizeof(double));
    forall<gpu_parallel_exec>(0, n, [&](int i) { u[i] += i % 3; });
    // The host only reads this one, so it goes to the device once.
    forall<gpu_parallel_exec>(1, N, [&](int i) { u[i] += v[i] - v[i - 1]; });
    u[2] += v[step * 500];
  }
  // A pass in either direction takes few fetches.
  std::printf("%.0f\n", std::accumulate(u.rbegin(), u.rend() - (n / 2), 0.0));
  print("u", u);
}
