// Launches that need all that the driver offers: packed sections, pointers in data, a
// global and totals. Each step depends on those before, so none may run twice.
#include "case.hpp"

#ifndef POLICY
#define POLICY auto_exec
#endif

double offset = 3;

int main() {
  auto x = filled(300, 1), y = filled(600, 2);
  const std::vector<std::vector<double>> rows(300, filled(3, 3));
  const ReduceSum<double> sum(0);
  const ReduceMax<short> most(0);
  for (int step = 0; step < 3; ++step)
    forall<POLICY>(0, 300, [&](int i) {
      x[i] += rows[i][step] + offset;
      if (i % 3 == step)
        y[2 * i] += x[i];
      sum += x[i];
      most.max(x[i]);
    });
  print("x", x);
  print("y", y);
  std::printf("%g %d\n", sum.get(), most.get());
}
