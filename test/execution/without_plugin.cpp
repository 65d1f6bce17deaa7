// Without the plugin or the runtime, every policy runs on the host.
// DEFINE: %{flags} = -std=c++17 -Wall -Wextra -Wpedantic -Werror -I%{build}/include %s -o %t
// RUN: g++ %{flags} && %t | FileCheck %s
// RUN: g++ -O2 -fopenmp -fno-exceptions %{flags} && %t | FileCheck %s
// RUN: clang++ %{flags} && %t | FileCheck %s
// RUN: clang++ -O2 -fopenmp %{flags} -std=c++23 && %t | FileCheck %s
// CHECK: 5 4995
// CHECK: 2497500 0 4995 500 2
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

  const Resident keep(x, 1000);
  const int list[] = {1, 3};
  IndexSet set;
  set.push_back(RangeStrideSegment(998, -1, -2));
  set.push_back(ListSegment(list, 2));
  ReduceSum<long> sum(0);
  ReduceMinLoc<int> least(99);
  ReduceMax<double> most(0);
  double even = 0;
  long double odd = 0;
  forall<auto_exec>(0, 1000, [=, &x](int i) {
    sum += x[i];
    least.minloc(x[i], i);
    most.max(x[i]);
  });
  forall<auto_exec>(set, [&](long i) {
    i % 2 == 0 ? atomic_add(&even, 1) : atomic_add(&odd, 1);
  });
  std::printf("%ld %ld %g %g %Lg\n", sum.get(), least.get_loc(), most.get(),
              even, odd);
}
