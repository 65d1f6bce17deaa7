// Debug info keeps the user's file and lines, on the host and on the device.
// RUN: %{apollo} -g -S -emit-llvm %s -o - | FileCheck %s
// RUN: %{apollo} -g -S -emit-llvm --offload-device-only %s -o - | FileCheck %s
#include <apollo/apollo.hpp>

// CHECK-DAG: fmul double {{.*}}, 3.000000e+00, !dbg [[PRODUCT:![0-9]+]]
// CHECK-DAG: [[PRODUCT]] = !DILocation(line: [[@LINE+5]], column: 22, scope: [[BODY:![0-9]+]]
// CHECK-DAG: [[BODY]] = distinct !DISubprogram(name: "operator()", {{.*}}file: [[FILE:![0-9]+]], line: [[@LINE+3]],
// CHECK-DAG: [[FILE]] = !DIFile(filename: "{{.*}}debug_lines.cpp"
void triple(double *x) {
  apollo::forall<apollo::gpu_parallel_exec>(0, 8, [=](int i) {
    double by = x[i] * 3;
    x[i] = by;
  });
}
