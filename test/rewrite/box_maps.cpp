// A loop over a box has closed forms in the names of its own captures.
// RUN: %{rewrite} --kernels %s -- | FileCheck %s
#include <apollo/apollo.hpp>
using namespace apollo;

void shift(double *u, const double *v, int n) {
  // CHECK: map(to: v): read v[as_signed(box.y + i / box.width, 32) * n + as_signed(box.x + i % box.width, 32) - 1]
  // CHECK: map(tofrom: u): write u[
  forall<auto_exec>(1, n, 1, n,
                    [=](int x, int y) { u[y * n + x] = v[y * n + x - 1]; });

  // CHECK: map(tofrom: u): write u[{{.*}} * n + {{.*}}]
  const auto clear = [&](int x, int y) { u[y * n + x] = 0; };
  forall<auto_exec>(1, n, 1, n, clear);
}
