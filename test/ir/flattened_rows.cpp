// The simd variants get their helpers inlined, and go into lanes where that is
// safe, with an offload target too.
// REQUIRES: x86
// RUN: %{apollo} --apollo-offload=none -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %{apollo} -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <apollo/apollo.hpp>

#include <cmath>

using apollo::auto_exec;

static void smooth(const double *in, double *out) {
  for (int pass = 0; pass < 6; ++pass)
    for (int k = 0; k < 12; ++k)
      out[k] = (pass == 0 ? in[k] : out[k]) * in[(k + pass) % 12] + pass;
}

// CHECK-LABEL: define {{.*}}InAvx2{{.*}}with_helper
// CHECK-NOT: {{alloca|call .*smooth}}
// CHECK: call <4 x double> @llvm.sqrt
// CHECK: {{^}}}
void with_helper(double *x, const double *y, int n) {
  apollo::forall<auto_exec>(0, n, [=](int i) {
    double in[12], out[12], sum = 0;
    for (int k = 0; k < 12; ++k)
      in[k] = y[i + k];
    smooth(in, out);
    for (const double term : out)
      sum += term;
    x[i] = std::sqrt(sum);
  });
}

// CHECK-LABEL: define {{.*}}InAvx2{{.*}}with_local_table
// CHECK-NOT: llvm.access.group
// CHECK: {{^}}}
void with_local_table(double *x, const int *pick, int n) {
  apollo::forall<auto_exec>(0, n, [=](int i) {
    const double table[3] = {x[i], 2 * x[i], 3 * x[i]};
    x[i] = table[pick[i]];
  });
}

// CHECK-LABEL: define {{.*}}InAvx2{{.*}}with_threads_scratch
// CHECK-NOT: llvm.access.group
// CHECK: {{^}}}
void with_threads_scratch(double *x, const int *pick, int n) {
  static thread_local double scratch[2];
  apollo::forall<auto_exec>(0, n, [=](int i) {
    scratch[pick[i] & 1] = x[i];
    x[i] = 2 * scratch[pick[i] % 2];
  });
}

// CHECK-LABEL: define {{.*}}InAvx2{{.*}}in_a_box
// CHECK-NOT: icmp ult ptr
// CHECK: store <4 x double>
// CHECK: {{^}}}
void in_a_box(double *x, const double *y, const double *z, int width) {
  const auto at = [=](int i, int j) { return (j * width) + i; };
  apollo::forall<auto_exec>(0, width, 0, width, [=](int i, int j) {
    x[at(i, j)] = y[at(i, j)] - z[at(i, j + 1)];
  });
}

// CHECK-LABEL: define {{.*}}_ZN6apollo6detail6InAvx2{{.*}}with_totals
// CHECK-DAG: fdiv <4 x double>
// CHECK-DAG: store <4 x double>
// CHECK-DAG: fmul <4 x double>
double with_totals(const double *x, int n) {
  const apollo::ReduceMin<double> least(1);
  const apollo::ReduceSum<double> sum(0);
  apollo::forall<auto_exec>(0, n, [=](int i) {
    if (x[i] > 0)
      least.min(1 / x[i]);
    sum += x[i] * std::sqrt(x[i]);
  });
  return least + sum;
}
