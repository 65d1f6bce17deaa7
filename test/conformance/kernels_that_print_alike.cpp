// Bodies whose types have one printed name are still different kernels.
// LAUNCHES: 10
#include "case.hpp"

template <int K> void add(double *x) {
  forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] = 2 * x[i] + K; });
}

template <class T> struct Box {
  static void round(double *x) {
    forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] += T(x[i] / 8); });
  }
};

#define BOTH(a, b)                                                             \
  forall<gpu_parallel_exec>(0, N, [=](int i) { a[i] += b[i]; });               \
  forall<gpu_parallel_exec>(0, N, [=](int i) { b[i] -= 2 * a[i]; })

int main() {
  auto xs = filled(N, 1), ys = filled(N, 2);
  double *x = xs.data(), *y = ys.data();
  add<2>(x), add<1>(x);
  Box<int>::round(x), Box<double>::round(x);
  BOTH(x, y);

  const auto generic = [=](auto i) { y[i] += sizeof(i); };
  forall<gpu_parallel_exec>(0, N, generic);
  forall<gpu_parallel_exec>(0L, N, generic);
  const auto scale = [=](auto by) {
    forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] *= by; });
  };
  scale(3), scale(0.5);
  print("x", xs), print("y", ys);
}
