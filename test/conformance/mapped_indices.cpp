// The current indices are on the device, where the application changes them.
// LAUNCHES: 6
#include "case.hpp"

int main() {
  auto inputs = filled(3 * N, 1), outputs = filled(N, 2);
  auto indices = filled<int>(N, 3);
  double *in = inputs.data(), *out = outputs.data();
  int *from = indices.data();
  const auto gather = [=](int i) { out[i] += in[from[i]]; };
#pragma omp target data map(tofrom : from[0 : N])
  {
    for (int step = 0; step < 2; ++step) {
#pragma omp target teams distribute parallel for map(from[0 : N])
      for (int i = 0; i < N; ++i)
        from[i] += i;
      forall<auto_exec>(0, N, gather);
    }
#pragma omp target data map(to : in[0 : 3 * N])
    forall<auto_exec>(0, N, gather);
  }
  // Only the gathered array is mapped, and that is enough to draw the kernel.
#pragma omp target data map(to : in[0 : 3 * N])
  forall<auto_exec>(0, N, gather);
  print("out", outputs);
}
