// APOLLO_MODE, APOLLO_VARIANT and APOLLO_REPORT, with good and bad values.
// RUN: %{apollo} -O2 %s -o %t
// DEFINE: %{run} = %{launches} %{strict} APOLLO_REPORT=1
// DEFINE: %{expect} = FileCheck %s --implicit-check-not=warning

// RUN: %{run} APOLLO_VARIANT=seq %t 2>&1 | %{expect} -DCOUNTS='200 0 0 0' -DLAUNCHES=1
// RUN: %{run} APOLLO_VARIANT=simd %t 2>&1 | %{expect} -DCOUNTS='0 200 0 0' -DLAUNCHES=1
// RUN: %{run} APOLLO_VARIANT=omp %t 2>&1 | %{expect} -DCOUNTS='0 0 200 0' -DLAUNCHES=1
// RUN: %{run} APOLLO_VARIANT=offload %t 2>&1 | %{expect} -DCOUNTS='0 0 0 200' -DLAUNCHES=201
// RUN: %{run} APOLLO_MODE=off %t 2>&1 | %{expect} -DCOUNTS='0 0 200 0' -DLAUNCHES=1
// CHECK: result 400
// CHECK-DAG: loop share time launches variant moved
// CHECK-DAG: settings.cpp:{{[0-9:]+}} tuned [[COUNTS]] not tuned
// CHECK-DAG: settings.cpp:{{[0-9:]+}} fixed 0 0 0 1 not tuned
// CHECK-DAG: feature problem = sedov
// CHECK-DAG: feature timestep = 199
// CHECK-DAG: strict-device: launches=[[LAUNCHES]] to=

// Bad values leave the defaults: tuning, and no report.
// RUN: %{run} APOLLO_MODE=fast APOLLO_VARIANT=gpu %t 2>&1 | %{expect} --check-prefix=BAD
// BAD: warning: ignoring APOLLO_MODE=fast: expected one of {{.*}}tune
// BAD: warning: ignoring APOLLO_VARIANT=gpu: expected one of seq, simd, omp, offload
// BAD: result 400
// BAD-DAG: tuned {{[0-9 ]+ (seq|simd|omp|offload)[a-z0-9-]*}} 10000
// BAD-DAG: strict-device: launches={{[1-9]}}
// RUN: %{strict} APOLLO_REPORT=maybe %t 2>&1 \
// RUN:   | %{expect} --check-prefix=QUIET --implicit-check-not=settings.cpp
// QUIET: warning: ignoring APOLLO_REPORT=maybe
// QUIET: result 400
// QUIET: strict-device: launches={{[1-9]}}
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>
using namespace apollo;

constexpr int size = 10000;

void tuned(double *x) {
  forall<auto_exec>(0, size, [=](int i) { x[i] += 1; });
}

void fixed(double *x) {
  forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] *= 2; });
}

int main() {
  std::vector<double> values(size);
  double *x = values.data();
  set_feature("problem", "sedov");
  for (int step = 0; step < 200; ++step) {
    set_feature("timestep", step);
    tuned(x);
  }
  fixed(x);
  std::printf("result %g\n", x[size - 1]);
  std::fflush(stdout);
}
