// Six launches, of kernels in a header, a template, a macro and a functor.
#include "forms.hpp"

#define EACH(statement)                                                        \
  forall<gpu_parallel_exec>(0, N, [&](int i) { statement; })

template <int Factor> void times(double *x) {
  forall<auto_exec>(0, N, [=](int i) { x[i] *= Factor; });
}

struct Shift {
  void operator()(int i) const { x[i] += by; }
  double *x;
  double by;
};

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  square(x);
  times<2>(x);
  times<3>(x);
  EACH(x[i] -= i);
  forall<gpu_parallel_exec>(0, N, Shift{x, 5});
  forall<gpu_parallel_exec>(0, N / 8, [=](int row) {
    forall<simd_exec>(0, 8, [=](int column) { x[row * 8 + column] += row; });
  });
  print("x", values);
}
