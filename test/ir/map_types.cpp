// Each array's direction reaches the map types of the kernel launch.
// RUN: %{apollo} -S -emit-llvm %s -o - | grep '^@.offload_maptypes' \
// RUN:   | sed -E 's/.*\] \[//; s/i64 (288|800|16384)|[],]//g' \
// RUN:   | sed 's/i64 33/to/g; s/i64 34/from/g; s/i64 35/tofrom/g' \
// RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{[a-z]}}'
// Map types 288 and 800 are scalars, passed by value. With 16384, LLVM 22
// attaches a pointer.
#include <apollo/apollo.hpp>
using namespace apollo;

// CHECK: {{to from|from to}}
void copy(double *out, const double *in, int n) {
  forall<gpu_parallel_exec>(0, n, [=](int i) { out[i] = in[i]; });
}

// CHECK: tofrom
void update(double *x, double by, int n) {
  forall<gpu_parallel_exec>(0, n, [&](int i) { x[i] += by; });
}

// A store that may not happen must keep what was there.
// CHECK: {{tofrom to|to tofrom}}
void clear_marked(double *x, const int *mark, int n) {
  forall<gpu_parallel_exec>(0, n, [=](int i) {
    if (mark[i] != 0)
      x[i] = 0;
  });
}
