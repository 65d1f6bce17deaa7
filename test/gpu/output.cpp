// A kernel prints. An assertion that fails on the GPU fails on the host too.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 %s -o program && %{retarget} program
// RUN: %{emulated} ./program 2>&1 | FileCheck %s --check-prefixes=PRINTS,HOLDS
// RUN: not --crash %{emulated} ./program fail 2>&1 | FileCheck %s --check-prefixes=PRINTS,FAILS
// PRINTS: cell 77 of 100% has  0.50 and 8000000000, "text"
// HOLDS: emulated-gpu: launches=1 to=
// FAILS: output.cpp:[[#]]: {{.*}} Assertion `x[i] == 0` failed
// FAILS: apollo: warning: {{.*}} GPU 0 cannot run a kernel: unspecified launch failure
// FAILS: program: {{.*}} Assertion `x[i] == 0' failed
#include "case.hpp"

#include <cassert>

int main(int argc, char **) {
  std::vector<int> x(100);
  x[88] = argc - 1;
  forall<gpu_parallel_exec>(0, 100, [&](int i) {
    if (i == 77)
      std::printf("cell %d of 100%% has %5.2f and %ld, \"%s\"\n", i, 0.5,
                  8000000000L, "text");
    assert(x[i] == 0);
  });
}
