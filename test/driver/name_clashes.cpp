// Macros, globals and captures may have the names that generated code uses.
// RUN: %{apollo} -Wall -Werror %s -o %t
// RUN: %{strict} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: result 21
// CHECK-DAG: strict-device: launches=1 to=
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>

struct Kernel {};
struct Section {};
int describe, features, seq;

int main() {
  constexpr int size = 10000;
  std::vector<double> out(size), in(size);
  double *launch = out.data(), *launch_section = in.data();
  double begin = 1, end = 2, i = 3, no_image = 4, Body = 5, Image = 6;
  apollo::forall<apollo::auto_exec>(0, size, [&](int k) {
    launch[k] = launch_section[k] + begin + end + i + no_image + Body + Image;
  });
  std::printf("result %g\n", launch[size - 1]);
}

#define Index 1
#define Plan 2
#define kernel(x) 3
#define launch 4
#define run 5
#define target 6
#define map 7
#define omp 8
#define Any 9
#define detail 10
#define Launcher 11
