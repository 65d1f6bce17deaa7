// A tuned loop's hints give the line at fault, and its row the bytes that moved.
// RUN: %{apollo} -O1 --apollo-remarks=none %s -o %t
// DEFINE: %{run} = %{strict} APOLLO_REPORT=1 COLUMNS=400 OMP_NUM_THREADS=1
// RUN: %{run} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s --implicit-check-not=hint:
#include <apollo/apollo.hpp>

#include <unistd.h>

#include <vector>
using namespace apollo;

int main() {
  std::vector<double> values(125000);
  double *x = values.data();
  // CHECK-DAG: hints.cpp:[[#@LINE+1]] main {{.*}} 1 offload 2 MB
  forall<gpu_parallel_exec>(0, 125000, [=](int i) { x[i] += 1; });

  // CHECK-DAG: hint: hints.cpp:[[#@LINE+2]] takes {{.*}} not vectorised: {{.*}}hints.cpp:[[#@LINE+3]]:{{[0-9]+}}: it calls 'usleep'
  // CHECK-DAG: hint: hints.cpp:[[#@LINE+1]] takes {{.*}} not offloaded: {{.*}}hints.cpp:[[#@LINE+2]]:
  forall<auto_exec>(0, 4, [=](int i) {
    x[i] = usleep(100000);
    x[i] += 1;
  });
}
// CHECK-DAG: strict-device: launches=1 to=1000000 from=1000000
