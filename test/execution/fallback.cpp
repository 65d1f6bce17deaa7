// With no device a kernel runs on host threads and warns once, unless offload is mandatory.
// RUN: %{apollo} %s -o %t
// RUN: %{strict} OMP_TARGET_OFFLOAD=disabled %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %{strict} OMP_DEFAULT_DEVICE=99 %t 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %{strict} OMP_TARGET_OFFLOAD=mandatory %t 2>&1 | FileCheck %s --check-prefix=DEVICE
// RUN: not %{strict} OMP_TARGET_OFFLOAD=mandatory OMP_DEFAULT_DEVICE=99 %t 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MANDATORY

// Built with no offload target, the compiler has already warned.
// RUN: %{apollo} --apollo-offload=none -w %s -o %t.none
// RUN: %t.none 2>&1 | grep 'result 14'
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>
using namespace apollo;

int main() {
  constexpr int size = 10000;
  std::vector<double> values(size);
  double *x = values.data();
  for (int step = 0; step < 3; ++step) {
    // MANDATORY: apollo: error: {{.*}}fallback.cpp:[[@LINE+3]]:{{.*}} OMP_TARGET_OFFLOAD is mandatory
    // MANDATORY-NOT: result
    // CHECK: apollo: warning: {{.*}}fallback.cpp:[[@LINE+1]]:{{.*}} runs on host threads
    forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] += 1; });
    // CHECK: apollo: warning: {{.*}}fallback.cpp:[[@LINE+1]]:{{.*}} runs on host threads
    forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] *= 2; });
  }
  // CHECK-DAG: result 14
  // CHECK-DAG: strict-device: launches=0 to=0
  // DEVICE-DAG: result 14
  // DEVICE-DAG: strict-device: launches=6 to=
  std::printf("result %g\n", x[size - 1]);
}
