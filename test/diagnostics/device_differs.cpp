// A body that differs between the host and device passes is not offloaded.
// RUN: not %{apollo} -DPOLICY=gpu_parallel_exec -c -Xopenmp-target -DON_DEVICE %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s -DSAYS='error: cannot offload this loop'
// RUN: %{apollo} -DPOLICY=auto_exec -O2 -Wl,--gc-sections -Xopenmp-target -DON_DEVICE %s -o %t 2>&1 \
// RUN:   | FileCheck %s -DSAYS='remark: this loop stays on the host'
// RUN: %{strict} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s --check-prefix=RUNS
// RUNS-NOT: apollo:
// RUNS: strict-device: launches=0
#include <apollo/apollo.hpp>

struct Body {
#ifdef ON_DEVICE
  double by, *x;
#else
  double *x, by;
#endif
  // CHECK: device_differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code here than the host does
  void operator()(int i) const { x[i] = by; }
};

int main() {
  double x[8] = {};
  Body body;
  body.x = x;
  body.by = 3;
  // CHECK: device_differs.cpp:[[@LINE+1]]:{{[0-9]+}}: note: in this forall
  apollo::forall<apollo::POLICY>(0, 8, body);
  return x[7] == 3 ? 0 : 1;
}
