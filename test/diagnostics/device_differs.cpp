// A closure that differs between the host and device passes is an error.
// RUN: not %{apollo} -c -Xopenmp-target -DON_DEVICE %s -o %t.o 2>&1 | FileCheck %s
#include <apollo/apollo.hpp>

struct Body {
#ifdef ON_DEVICE
  double by, *x;
#else
  double *x, by;
#endif
  void operator()(int i) const { x[i] = by; }
};

void fill(Body body) {
  // CHECK: device_differs.cpp:[[@LINE+1]]:{{[0-9]+}}: error: this loop's body is not the one that was analysed
  apollo::forall<apollo::gpu_parallel_exec>(0, 8, body);
}
