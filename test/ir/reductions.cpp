// On the host a reducer accumulates in a register, or else in the lanes of a tile.
// REQUIRES: x86
// RUN: %{apollo} --apollo-offload=none -O2 -S -emit-llvm %s -o - | FileCheck %s
// CHECK-DAG: store <2 x double>
// CHECK-DAG: call {{.*}}usual_total_of_tile
// CHECK-DAG: phi float
#include <apollo/apollo.hpp>
using namespace apollo;

void in_lanes(const double *x, int size, const ReduceSum<double> &sum) {
  forall<simd_exec>(0, size, [&](int i) { sum += x[i]; });
}

void in_order(const float *x, int size, ReduceSum<float> sum) {
  forall<cpu_serial_exec>(0, size, [=](int i) { sum += x[i]; });
}
