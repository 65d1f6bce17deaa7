// A settled launch is inline: an epoch, a per-thread route, then the variant.
// REQUIRES: x86
// RUN: %{apollo} -O2 -S -emit-llvm %s -o %t.ll
// RUN: llvm-extract -S --func=tuned %t.ll -o - | FileCheck %s \
// RUN:   --implicit-check-not=clock --implicit-check-not=mutex \
// RUN:   --implicit-check-not=__cxa_guard --implicit-check-not=atomicrmw
// RUN: llvm-extract -S --func=serial %t.ll -o - | FileCheck %s --check-prefix=SERIAL \
// RUN:   --implicit-check-not='call void @_Z'
// RUN: llvm-extract -S --func=threads %t.ll -o - | FileCheck %s --check-prefix=THREADS
#include <apollo/apollo.hpp>
using namespace apollo;

// CHECK-LABEL: define {{.*}} @tuned(
// CHECK-DAG: @llvm.threadlocal.address
// CHECK-DAG: load atomic i32, ptr @{{.*}}routing_epoch{{.*}} monotonic
// CHECK-DAG: call {{.*}}launch_tuned
// CHECK-DAG: stmxcsr
// CHECK-DAG: call {{.*}}InRows
// CHECK-DAG: call {{.*}}launch_routed
extern "C" void tuned(double *x, int n) {
  forall<auto_exec>(0, n, [=](int i) { x[i] *= 3; });
}

// A serial loop enters the runtime only while that watches Resident data.
// SERIAL-LABEL: define {{.*}} @serial(
// SERIAL: load atomic i8, ptr @{{.*}}watching{{.*}} monotonic
// SERIAL-DAG: call void @{{.*}}launch_on_host
// SERIAL-DAG: fmul
extern "C" void serial(double *x, int n) {
  forall<cpu_serial_exec>(0, n, [=](int i) { x[i] *= 3; });
}

// THREADS-NOT: launch_tuned
// THREADS: call {{.*}}launch_on_host
// THREADS-NOT: launch_tuned
extern "C" void threads(double *x, int n) {
  forall<cpu_parallel_exec>(0, n, [=](int i) { x[i] *= 3; });
}
