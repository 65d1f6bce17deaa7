// LAUNCHES: 3
#include "case.hpp"

#define TRIAD_BODY a[i] = b[i] + alpha * c[i];
#define PARALLEL_LOOP(n, ...)                                                  \
  forall<gpu_parallel_exec>(0, n, [=](int i) { __VA_ARGS__ })

struct Twice {
  double *values;
  void operator()(int i) const { values[i] *= 2; }
};

int main() {
  auto av = filled(N, 1), bv = filled(N, 2), cv = filled(N, 3);
  double *a = av.data(), *b = bv.data(), *c = cv.data(), alpha = 3;
  auto triad = [=](int i) { TRIAD_BODY };
  alpha = 100; // The closure keeps the value that it captured.
  forall<gpu_parallel_exec>(0, N, triad);
  PARALLEL_LOOP(N, b[i] = a[i] - alpha;);
  forall<gpu_parallel_exec>(0, N, Twice{c});
  print("a", av), print("b", bv), print("c", cv);
}
