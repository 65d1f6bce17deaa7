// On a GPU a reducer is an OpenMP reduction, and an inspector keeps its locals private.
// REQUIRES: cuda
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{sm_90} -O2 -save-temps %s -o program 2>&1 | count 0
// RUN: %{image} program | FileCheck %s --match-full-lines
// CHECK: 2 kernels: SPMD
// RUN: llvm-dis reduction-openmp-nvptx64-nvidia-cuda-sm_90.o -o - | FileCheck %s --check-prefix=IR \
// RUN:   --implicit-check-not=atomicrmw --implicit-check-not=cmpxchg
// IR: __kmpc_nvptx_parallel_reduce_nowait_v2
// RUN: not grep 'alloc_shared\|malloc' program.nvptx64-nvidia-cuda.sm_90.s
#include <apollo/apollo.hpp>
using namespace apollo;

double weigh(const double *x, const int *from, int size) {
  ReduceSum<double> sum(0);
  ReduceMinLoc<float> least(1);
  forall<gpu_parallel_exec>(0, size, [&](int i) {
    sum += x[from[i]];
    least.minloc(static_cast<float>(x[i]), i);
  });
  return sum.get() + least.get();
}

int main() {}
