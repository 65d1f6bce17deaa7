// Without the plugin or the runtime, every policy runs on the host.
// DEFINE: %{flags} = -std=c++17 -Wall -Wextra -Wpedantic -Werror -I%{build}/include %s -o %t
// RUN: g++ %{flags} && %t | FileCheck %s
// RUN: g++ -O2 -fopenmp -fno-exceptions %{flags} && %t | FileCheck %s
// RUN: clang++ %{flags} && %t | FileCheck %s
// RUN: clang++ -O2 -fopenmp %{flags} -std=c++23 && %t | FileCheck %s
// CHECK: 5 4995
#include <apollo/apollo.hpp>

#include <cstdio>
using namespace apollo;

template <class... Policies> void add_index(int *x, int size) {
  (forall<Policies>(0, size, [=](int i) { x[i] += i; }), ...);
}

int main() {
  int x[1000] = {};
  set_feature("step", 0);
  set_feature("problem", "sedov");
  add_index<cpu_serial_exec, simd_exec, cpu_parallel_exec, gpu_parallel_exec,
            auto_exec>(x, 1000);
  std::printf("%d %d\n", x[1], x[999]);
}
