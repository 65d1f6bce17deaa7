// A functor's kernel is placed at the forall that uses it, also in a macro or over a segment.
// RUN: %{rewrite} --kernels %s -- | FileCheck %s
#include <apollo/apollo.hpp>
using namespace apollo;

struct Body {
  void operator()(long) const {}
};

#define TWO_FUNCTIONS                                                          \
  void first() {}                                                              \
  void second() { forall<auto_exec>(0, 8, Body{}); }

// CHECK: :[[@LINE+1]]:1: forall<auto_exec> in second:
TWO_FUNCTIONS

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: forall<auto_exec> in third:
void third() { forall<auto_exec>(RangeSegment(0, 8), Body{}); }
