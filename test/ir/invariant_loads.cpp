// Captures and members are loaded before the simd loops, where that is safe.
// REQUIRES: x86
// RUN: %{apollo} --apollo-offload=none -O2 -S -emit-llvm %s -o - | FileCheck %s
// RUN: %{apollo} -O2 -fno-strict-aliasing -S -emit-llvm %s -o - | FileCheck %s
#include <apollo/apollo.hpp>

#include <vector>

using apollo::auto_exec;

// CHECK-LABEL: define {{.*}}_ZN6apollo6detail6InAvx2{{.*}}by_reference
// CHECK-NOT: masked.gather
// CHECK: load <{{[0-9]+}} x i32>
// CHECK: store <{{[0-9]+}} x i8>
// CHECK: {{^}}}
void by_reference(char *flags, const int *counts, int skipped, int n) {
  apollo::forall<auto_exec>(0, n,
                            [&](int i) { flags[i] = counts[i + skipped] > 0; });
}

struct Domain {
  std::vector<double> e, p, q;
};

// CHECK-LABEL: define {{.*}}_ZN6apollo6detail6InAvx2{{.*}}in_a_branch
// CHECK: @llvm.masked.load.v4f64
// CHECK: store <4 x double>
// CHECK: {{^}}}
void in_a_branch(Domain *domain, int n) {
  apollo::forall<auto_exec>(0, n, [=](int i) {
    const double p = domain->p[i];
    domain->e[i] = p > 0 ? domain->q[i] / p : 0;
  });
}

// CHECK-LABEL: define {{.*}}_ZN6apollo6detail6InAvx2{{.*}}clamped
// CHECK-NOT: masked.store
// CHECK: store <4 x double>
// CHECK-NOT: masked.store
// CHECK: {{^}}}
void clamped(double *p, const double *e, const double *v, int n) {
  apollo::forall<auto_exec>(0, n, [=](int i) {
    p[i] = 2 * e[i];
    if (v[i] > 1)
      p[i] = 0;
  });
}
