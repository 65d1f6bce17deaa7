// A reference or `this` that no iteration uses may lead nowhere.
// RUN: %{apollo} --apollo-remarks=none %s -o %t
// RUN: %{strict} %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: result 8
// CHECK-DAG: strict-device: launches=8 to=
#include <apollo/apollo.hpp>

#include <sys/mman.h>

#include <cstdio>
#include <vector>
using namespace apollo;

constexpr int size = 2000;

struct Material {
  void add(const int *mixed, double *y) const {
    forall<gpu_parallel_exec>(
        0, size, [=](int i) { y[i] += mixed[i] != 0 ? k * table[i] : 1; });
  }

  double k;
  std::vector<double> table;
};

void add(const Material &material, const int *mixed, double *y) {
  material.add(mixed, y);
  forall<gpu_parallel_exec>(0, size, [&](int i) {
    y[i] += mixed[i] != 0 ? material.table[mixed[i]] : 1;
  });
  forall<cpu_serial_exec>(0, size, [&](int i) {
    if (mixed[i] != 0)
      y[i] += material.k;
  });
}

int main() {
  std::vector<int> mixed(size);
  std::vector<double> y(size);
  // So that the runtime evaluates the host's loops too.
  const Resident keep(y.data(), size);
  std::vector<long> garbage(sizeof(Material), 0x1111110000);
  void *unmapped =
      mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const std::vector<Material> none;
  add(none.data()[1], mixed.data(), y.data());
  add(*reinterpret_cast<Material *>(garbage.data()), mixed.data(), y.data());
  munmap(unmapped, 4096);
  add(*static_cast<Material *>(unmapped), mixed.data(), y.data());

  // Each iteration follows the pointer, but only after it has been set.
  const Material real{2, {}};
  const auto *current = reinterpret_cast<const Material *>(64);
  forall<cpu_serial_exec>(0, 2, [&, slot = &current](int i) {
    *slot = &real;
    y[i] += current->k;
  });
  keep.to_host();
  std::printf("result %g\n", y[1]);
}
