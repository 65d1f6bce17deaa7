// A kernel that cannot follow mapped data to the device stops, rather than use the stale copy.
// RUN: %{apollo} --apollo-remarks=none %s -o %t
// RUN: not %{strict} %t 2>&1 | FileCheck %s
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>

int main() {
  constexpr int size = 10000;
  std::vector<double> values(size);
  double *x = values.data();
#pragma omp target data map(tofrom : x[0 : size])
  // CHECK: apollo: error: {{.*}}:[[@LINE+1]]:{{.*}} mapped to a device, but cannot run there: it has inline assembly
  apollo::forall<apollo::auto_exec>(0, size, [=](int i) {
    asm volatile("nop");
    x[i] += 1;
  });
  // CHECK-NOT: finished
  std::puts("finished");
}
