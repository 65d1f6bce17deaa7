// A device rounds in its own way, as does each variant under -ffast-math. That
// is no fault, and hides none. The emulated GPU does not fuse, so the flag makes
// it differ.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 -Xarch_device -ffast-math %s -o app && %{retarget} app
// DEFINE: %{check} = %{emulated} APOLLO_CHECK=results
// RUN: %{check} ./app 2>&1 | FileCheck %s --check-prefixes=CHECK,GPU --implicit-check-not=checked:
// RUN: not %{check} ./app fault 2>&1 | FileCheck %s --check-prefix=FAULT
// RUN: %{check} EMULATED_GPU_MEMORY=4096 ./app 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: apollo-c++ -std=c++17 --apollo-offload=none -O2 -ffast-math %s -o fast
// RUN: env APOLLO_CHECK=results ./fast 2>&1 | FileCheck %s
// RUN: not env APOLLO_CHECK=results ./fast fault 2>&1 | FileCheck %s --check-prefix=FAULT
#include <apollo/apollo.hpp>

#include <cmath>
#include <cstdio>
#include <vector>
using namespace apollo;

// GPU: emulated-gpu: launches={{[1-9][0-9]+}}
// CHECK: apollo: checked the results of 3 launches of 3 of 3 kernels
// GPU: partly checked: {{.*}}: some results differ by more than usual, but rounding cannot be ruled out
// FULL: partly checked: {{.*}}: not on the device: {{.*}}memory
int main(int count, char ** /*arguments*/) {
  constexpr int size = 600;
  std::vector<double> a(size);
  for (int i = 0; i < size; ++i)
    a[i] = 1e6 / (i + 7);
  const std::vector<double> b = a;
  std::vector<double> rest(size);
  std::vector<int> sign(size);

  // Nothing but rounding is left.
  forall<auto_exec>(0, size, [&](int i) {
    rest[i] = (a[i] + 1e9) - 1e9 - b[i];
    sign[i] = rest[i] > 0 ? 1 : 0;
  });
  const ReduceSum<float> total;
  forall<auto_exec>(0, size, [&](int i) {
    rest[i] = std::exp(-a[i] / 1e5) / 3;
    total += static_cast<float>(rest[i]);
  });
  // The conversion keeps the check from perturbing it.
  forall<auto_exec>(0, size, [&](int i) {
    sign[i] = static_cast<int>(1e9 * ((a[i] + 1e9) - 1e9 - b[i]));
  });

  // FAULT: the first difference is in a[2]:
  if (count > 1)
    forall<auto_exec>(1, size, [&](int i) { a[i] += 1e-5 * a[i - 1]; });
}
