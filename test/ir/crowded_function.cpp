// A function with very many launches calls its stubs. Its neighbour's is inline.
// RUN: %{apollo} --apollo-offload=none -O1 -S -emit-llvm %s -o %t.ll
// RUN: llvm-extract -S --func=crowded %t.ll -o - | FileCheck %s --implicit-check-not=launch_tuned
// RUN: llvm-extract -S --func=single %t.ll -o - | FileCheck %s --check-prefix=SINGLE
#include <apollo/apollo.hpp>

#include <utility>

template <int Factor> static void scale(int *x, int n) {
  apollo::forall<apollo::auto_exec>(0, n, [=](int i) { x[i] *= Factor; });
}

template <int... Factors>
static void scale_by_each(int *x, int n,
                          std::integer_sequence<int, Factors...> /*factors*/) {
  (scale<Factors>(x, n), ...);
}

// CHECK-COUNT-60: call {{.*}}dispatch_tuned
extern "C" void crowded(int *x, int n) {
  scale_by_each(x, n, std::make_integer_sequence<int, 60>());
}

// SINGLE: call {{.*}}launch_tuned
extern "C" void single(int *x, int n) { scale<-1>(x, n); }
