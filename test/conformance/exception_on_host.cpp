// Each host variant passes on the exception that the serial loop throws.
// EVERY-VARIANT
// LAUNCHES: 0
#include "case.hpp"

template <class Policy> void check(const double *x) {
  try {
    forall<Policy>(0, N, [=](int i) {
      if (x[i] < 0)
        throw int{i};
    });
    std::puts("nothing thrown");
  } catch (int i) {
    std::printf("thrown at %d\n", i);
  }
}

int main() {
  auto values = filled(N, 1);
  check<auto_exec>(values.data());
  values[N / 2 - 1] = values[N / 2] = values[N - 1] = -1;
  check<cpu_serial_exec>(values.data());
  check<simd_exec>(values.data());
  check<cpu_parallel_exec>(values.data());
  for (int step = 0; step < 50; ++step)
    check<auto_exec>(values.data());
}
