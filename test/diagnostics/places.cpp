// __LINE__ is the user's, and refusals follow headers, macros and #line.
// RUN: not %{apollo} -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: %{apollo} -E %s -o %t.ii
// RUN: not %{plugin} -fsyntax-only %t.ii 2>&1 | FileCheck %s --implicit-check-not=error:
#include "Inputs/refused.hpp"
static_assert(__LINE__ == 6);

// CHECK: refused.hpp:9:12: error: cannot offload this loop
void from_header(double *x) { apply(x); }

#define APPLY(x)                                                               \
  forall<gpu_parallel_exec>(0, 8, [=](int i) { x[i] = opaque(); })
// CHECK: places.cpp:[[@LINE+1]]:{{[0-9]+}}: error: cannot offload this loop
void from_macro(double *x) { APPLY(x); }

// CHECK: generator.py:701:{{[0-9]+}}: error: cannot offload this loop
#line 700 "generator.py"
void generated(double *x) {
  forall<gpu_parallel_exec>(0, 8, [=](int i) { x[i] = opaque(); });
}
static_assert(__LINE__ == 703);
