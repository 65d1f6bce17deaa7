// Features are constants in the program, whatever its optimisation level.
// RUN: %{apollo} -O0 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %{apollo} -O3 -S -emit-llvm %s -o - | FileCheck %s
#include <apollo/apollo.hpp>

// CHECK-DAG: [[FUNC:@.str[.0-9]*]] = {{.*}} c"Mesh::divide\00"
// CHECK-DAG: [[INDEX:@.str[.0-9]*]] = {{.*}} c"unsigned int\00"
// CHECK-DAG: [[SIZE:@.str[.0-9]*]] = {{.*}} c"func_size\00"
// CHECK-DAG: [[DIVSD:@.str[.0-9]*]] = {{.*}} c"divsd\00"
// CHECK-DAG: [[READ:@.str[.0-9]*]] = {{.*}} c"bytes_read\00"
// CHECK-DAG: [[WRITTEN:@.str[.0-9]*]] = {{.*}} c"bytes_written\00"
// CHECK-DAG: constant {{.*}}KernelInfo{{.*}} ptr [[FUNC]], ptr [[INDEX]],
// CHECK-DAG: constant {{.*}} { ptr [[SIZE]], i64 {{[1-9][0-9]?}} }{{.*}} { ptr [[DIVSD]], i64 2 }{{.*}} { ptr [[READ]], i64 16 }{{.*}} { ptr [[WRITTEN]], i64 8 }
struct Mesh {
  void divide();
  double *out, *a, *b;
  unsigned zones;
};

void Mesh::divide() {
  apollo::forall<apollo::auto_exec>(
      0U, zones, [this](unsigned i) { out[i] = a[i] / b[i] / 3; });
}
