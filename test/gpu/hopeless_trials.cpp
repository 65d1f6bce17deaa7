// The tuner measures the link once, on small data, and makes no trial that the bytes
// alone rule out. Here copies take their time but kernels do nothing, so no result counts.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 %s -o program && %{retarget} program
// DEFINE: %{slow} = %{emulated} EMULATED_GPU_GBS=0.05 ./program
// RUN: for kind in stream gather resident; do %{slow} $kind 2>&1 | FileCheck %s || exit 1; done
// CHECK-NOT: apollo:
// CHECK: emulated-gpu: launches={{[03]}} to={{(0|15[0-9]{5})}} from=
//
// A kernel that the link allows gets its trial, and here wins it.
// RUN: %{emulated} EMULATED_GPU_GBS=12 APOLLO_REPORT=1 ./program heavy 2>&1 | FileCheck %s --check-prefix=HEAVY
// HEAVY: emulated-gpu: launches={{[1-9][0-9]+}} to=
#include "case.hpp"

#include <cmath>
#include <string>

int main(int, char **argv) {
  const std::string kind = argv[1];
  constexpr int n = 2000000;
  auto xs = filled(n, 1), ys = filled(n, 2), tables = filled(8, 3);
  std::vector<int> places(20000);
  for (int i = 0; i < 20000; ++i)
    places[i] = i * 7919 % n;
  double *x = xs.data(), *y = ys.data();
  const double *table = tables.data();
  const int *place = places.data();
  const Resident keep(tables.data(), kind == "resident" ? 8 : 0);

  for (int step = 0; step < 400; ++step)
    if (kind == "gather")
      forall<auto_exec>(0, 20000,
                        [=](int i) { y[i] = std::exp(std::sin(x[place[i]])); });
    else if (kind == "heavy")
      forall<auto_exec>(0, 1000, [=](int i) {
        for (int k = 0; k < 200; ++k)
          y[i] = std::sin(y[i] + x[i]);
      });
    else
      forall<auto_exec>(0, n, [=](int i) {
        if (x[i] > 0.5)
          y[i] = x[i] * table[0];
      });
}
