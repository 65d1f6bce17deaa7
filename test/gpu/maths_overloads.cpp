// Clang gives a GPU more overloads of the maths functions, in the global namespace. A call
// that then computes in another type is refused, and any other is offloaded.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{reference} -w %s -o serial && ./serial > wanted
// RUN: %{for-emulator} -w -O2 %s -o program 2>&1 | FileCheck %s --implicit-check-not=remark:
// RUN: %{retarget} program
// RUN: %{emulated} APOLLO_VARIANT=offload ./program 2> errors | diff - wanted
// RUN: grep 'launches=3 ' errors
#include "case.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

// NOLINTBEGIN(performance-type-promotion-in-math-fn,clang-diagnostic-absolute-value)
void with_c_functions(const float *x, double *y, float *z) {
  // CHECK: overloads.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} the device has an overload of 'exp' that the host does not call; write 'std::exp'
  forall<auto_exec>(0, 101, [=](int i) { y[i] += exp(x[i]) > 1e42; });
  // CHECK: overloads.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} the device has an overload of 'abs'
  forall<auto_exec>(0, 101, [=](int i) { y[i] += abs(x[i] / 8); });
  forall<auto_exec>(0, 101, [=](int i) { z[i] = sqrt(x[i]); });
}
// NOLINTEND(performance-type-promotion-in-math-fn,clang-diagnostic-absolute-value)

void with_std(const float *x, double *y) {
  using namespace std;
  forall<auto_exec>(0, 101, [=](int i) {
    y[i] = pow(y[i], 2) + x[max(i - 1, 0)] + x[min(i + 1, 100)];
  });
  forall<auto_exec>(0, 101, [=](int i) {
    y[i] += std::pow(x[i], 2) + sqrt(x[i]) + isnan(x[i]);
  });
}

int main() {
  const auto x = filled<float>(101, 1);
  auto y = filled(101, 2);
  auto z = filled<float>(101, 3);
  with_c_functions(x.data(), y.data(), z.data());
  with_std(x.data(), y.data());
  print("z", z);
  for (const double value : y)
    std::printf("%.3f\n", value);
}
