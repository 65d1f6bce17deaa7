// The indices change on the device, and still nothing moves between launches.
// LAUNCHES: 40
// MAX-TO: 430000
// MAX-FROM: 250000
#include "case.hpp"

int main() {
  auto in = filled(N, 1), out = filled(N, 2);
  auto from = filled<int>(N, 3);
  {
    const Resident keep_in(in.data(), N), keep_out(out.data(), N);
    const Resident keep_from(from.data(), N);
    for (int step = 0; step < 20; ++step) {
      forall<gpu_parallel_exec>(
          0, N, [&](int i) { from[i] = (from[i] * 3 + i) % N; });
      forall<gpu_parallel_exec>(0, N, [&](int i) { out[i] += in[from[i]]; });
    }
  }
  print("out", out), print("from", from);
}
