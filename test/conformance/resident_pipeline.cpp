// Sixty launches: each array goes to the device at most once and comes back once.
// LAUNCHES: 60
// MAX-TO: 381440
// MAX-FROM: 381440
#include "case.hpp"

int main() {
  auto uv = filled(N, 1), vv = filled(N, 2);
  double *u = uv.data(), *v = vv.data();
  {
    Resident keep_u(u, N), keep_v(v, N);
    for (int step = 0; step < 30; ++step) {
      forall<gpu_parallel_exec>(1, N - 1,
                                [=](int i) { v[i] = u[i + 1] - u[i - 1]; });
      forall<gpu_parallel_exec>(0, N, [=](int i) { u[i] += v[i] > 0; });
    }
  }
  print("u", uv), print("v", vv);
}
