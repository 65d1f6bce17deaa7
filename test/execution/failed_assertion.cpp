// An assertion that fails on the device ends the program with its message.
// RUN: %{apollo} -O2 %s -o %t
// RUN: %{strict} %t 2>&1 | FileCheck %s --check-prefix=HOLDS
// RUN: not --crash %{strict} OMP_TARGET_OFFLOAD=mandatory %t fail 2>&1 | FileCheck %s
// HOLDS: strict-device: launches=1 to=
// CHECK: Assertion `x[i] == 0' failed
#include <apollo/apollo.hpp>

#include <cassert>
#include <vector>

int main(int argc, char **) {
  std::vector<int> x(10000);
  x[77] = argc - 1;
  apollo::forall<apollo::gpu_parallel_exec>(0, 10000,
                                            [&](int i) { assert(x[i] == 0); });
}
