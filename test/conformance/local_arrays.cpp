// Locals whose address is taken stay on the GPU's stack, also in helpers and at -O0.
// LAUNCHES: 1
#include "case.hpp"

#include <utility>

struct alignas(64) Stencil {
  double weight[3];
};

[[gnu::noinline]] void smooth(double *to, const double *from, int size) {
  const Stencil stencil{{1, 0, 1}};
  const double *weight = stencil.weight;
  to[0] = to[size - 1] = 0;
  for (int k = 1; k < size - 1; ++k)
    to[k] = weight[0] * from[k - 1] + weight[2] * from[k + 1];
}

int main() {
  auto xs = filled(1000, 1), ys = filled(1000, 2);
  double *x = xs.data(), *y = ys.data();
  forall<gpu_parallel_exec>(0, 1000, [=](int i) {
    double first[64], second[64], *from = first, *to = second;
    for (int k = 0; k < 64; ++k)
      from[k] = x[i] + k;
    for (int sweep = 0; sweep < static_cast<int>(x[i]) % 4; ++sweep) {
      smooth(to, from, 64);
      std::swap(from, to);
    }
    y[i] += from[7];
  });
  print("y", ys);
}
