// Apollo's headers add no overloads of the C library's functions, so that a call means what it does
// without them, with any compiler.
// RUN: %{reference} -w %s -o %t.serial && %t.serial > %t.wanted
// RUN: %{apollo} -w -O2 %s -o %t && %t | diff - %t.wanted
#include "case.hpp"

#include <cmath>
#include <cstdlib>

// NOLINTBEGIN(performance-type-promotion-in-math-fn,clang-diagnostic-absolute-value)
int main() {
  const auto input = filled<float>(101, 1);
  auto output = filled(101, 2);
  const float *x = input.data();
  double *y = output.data();
  forall<auto_exec>(0, 101,
                    [=](int i) { y[i] = (exp(x[i]) > 1e42) + abs(x[i] / 8); });
  print("y", output);
  std::printf("%zu %zu\n", sizeof(sqrt(1.0F)), sizeof(abs(1.0)));
}
// NOLINTEND(performance-type-promotion-in-math-fn,clang-diagnostic-absolute-value)
