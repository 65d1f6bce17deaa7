// A Resident follows the default device, and can be moved into a container.
// RUN: %{apollo} -O2 %s -o %t && %{strict} %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: results 4 4
// CHECK-DAG: strict-device: launches=4 to=320000 from=320000
#include <apollo/apollo.hpp>

#include <omp.h>

#include <cstdio>
#include <vector>
using namespace apollo;

int main() {
  constexpr int size = 20000;
  std::vector<double> x(size), other(size);
  std::vector<Resident> kept;
  kept.emplace_back(x.data(), size);
  for (const int device : {0, 0, 1, 1}) {
    omp_set_default_device(device);
    forall<gpu_parallel_exec>(0, size, [&](int i) { x[i] += 1; });
    kept.emplace_back(other.data(), size);
  }
  kept.erase(kept.begin());
  std::printf("results %g %g\n", x.front(), x.back());
}
