// The application maps a part of an array, or a scalar; those copies are current.
// EVERY-VARIANT
// LAUNCHES: 4
#include "case.hpp"

int main() {
  auto xs = filled(N, 1), ys = filled(N, 2);
  double *x = xs.data(), *y = ys.data();
#pragma omp target data map(tofrom : x[N / 4 : N / 2])
  {
    forall<auto_exec>(N / 4, N / 2, [=](int i) { x[i] *= 3; });
    forall<auto_exec>(0, N, [=](int i) { x[i] += y[i]; });
  }

  double step = 1;
#pragma omp target data map(to : step)
  {
#pragma omp target map(alloc : step)
    step = 5;
    forall<auto_exec>(0, N, [&](int i) { y[i] += step * x[i]; });
  }
  print("x", xs), print("y", ys);
}
