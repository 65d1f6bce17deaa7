// Nested [&] bodies, and helpers that take references, keep their locals in registers.
// REQUIRES: cuda
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{sm_90} -O2 -save-temps %s -o program 2>&1 | count 0
// RUN: %{image} program | FileCheck %s --match-full-lines
// CHECK: 1 kernels: SPMD
// RUN: llvm-dis nested_by_reference-openmp-nvptx64-nvidia-cuda-sm_90.o -o - \
// RUN:   | FileCheck %s --check-prefix=IR --implicit-check-not=__kmpc_alloc_shared
// IR: define {{.*}} @__omp_offloading_
// RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=.shared \
// RUN:   --implicit-check-not=malloc < program.nvptx64-nvidia-cuda.sm_90.s
// PTX: .entry __omp_offloading_
// PTX: st.global.f64
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cmath>
using namespace apollo;

void limit(double *out, const double *in, int rows, int columns, double gamma) {
  forall<gpu_parallel_exec>(0, rows, [&](int row) {
    const double floor = 0.5 * row;
    forall<simd_exec>(0, columns, [&](int column) {
      const int at = row * columns + column;
      out[at] = std::min(std::max(std::pow(in[at], gamma), floor), 1e3);
    });
  });
}

int main() {}
