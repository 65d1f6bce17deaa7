// A program may turn on floating-point traps at any time, in any policy.
// RUN: %{apollo} -O2 %s -o %t
// RUN: env OMP_WAIT_POLICY=passive APOLLO_REPORT=1 %t 2>/dev/null | FileCheck %s
// RUN: env APOLLO_VARIANT=simd-avx2 %t | FileCheck %s
// RUN: env APOLLO_VARIANT=offload %{strict} %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DEVICE
// CHECK-DAG: 0 wrong
// DEVICE-DAG: strict-device: launches=100 to=
#include <apollo/apollo.hpp>
#include <apollo/function_set.hpp>

#include <cfenv>
#include <cmath>
#include <cstdio>
#include <vector>
using namespace apollo;

template <class Policy> static int run(int size, double zero) {
  std::vector<double> e(size), c(size);
  for (int i = 0; i < size; ++i)
    e[i] = (i % 3) - 1;
  const ReduceSum<double> sum(0);
  forall<Policy>(0, size, [=, e = e.data(), c = c.data()](int i) {
    c[i] = e[i] > 0 ? std::sqrt(e[i]) : 0;
    if (e[i] != 0)
      sum += 1 / e[i];
    if (e[i] > 1)
      c[i] = 1 / zero;
  });
  return c[2] != 1 || sum != 0;
}

int main(int count, char ** /*arguments*/) {
  int wrong = 0;
  for (int step = 0; step < 200; ++step) {
    if (step == 100)
      feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const int size = step % 2 == 0 ? 30 : 9000;
    wrong += run<auto_exec>(size, count - 1) + run<simd_exec>(size, count - 1) +
             run<cpu_parallel_exec>(size, count - 1);
  }
  // Alternatives that take no time give the tuner zeros to divide by.
  FunctionSet<void()> set("trapping", TuningMethod::factorial);
  set.set_clock([] { return 0.0; });
  for (const char *name : {"one", "two", "three"})
    set.add(name, [] {}, {{"name", name}});
  for (int call = 0; call < 500; ++call)
    set();
  std::printf("%d wrong\n", wrong);
}
