// The smallest whole program with a kernel. It prints "sum 20000".
#include <apollo/apollo.hpp>

#include <cstdio>

#ifndef POLICY
#define POLICY gpu_parallel_exec
#endif

constexpr int size = 10000;

void scale(double *out, const double *in, double factor) {
  apollo::forall<apollo::POLICY>(0, size,
                                 [&](int i) { out[i] = factor * in[i]; });
}

int main() {
  auto *in = new double[size], *out = new double[size];
  for (int i = 0; i < size; ++i)
    in[i] = 1;
  scale(out, in, 2);
  double sum = 0;
  for (int i = 0; i < size; ++i)
    sum += out[i];
  std::printf("sum %g\n", sum);
  delete[] in;
  delete[] out;
}
