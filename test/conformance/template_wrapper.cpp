// One call site, several kernels: the application's own wrapper, instantiated
// for two lambdas, one of them for two element types.
// LAUNCHES: 3
#include "case.hpp"

template <class Body> void each(int n, Body body) {
  forall<gpu_parallel_exec>(0, n, body);
}

template <class T> void axpy(int n, T alpha, const T *x, T *y) {
  each(n, [=](int i) { y[i] += alpha * x[i]; });
}

int main() {
  auto xf = filled<float>(N, 1), yf = filled<float>(N, 2);
  auto xd = filled(N, 3), yd = filled(N, 4);
  axpy(N, 2.0f, xf.data(), yf.data());
  axpy(N, 3.0, xd.data(), yd.data());
  each(N, [x = xd.data()](int i) { x[i] = i; });
  print("yf", yf), print("yd", yd), print("xd", xd);
}
