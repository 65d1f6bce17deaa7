// Each kind of copy on a device keeps the alignment of its type. The sanitizer
// traps where one does not, and the emulated GPU ends the program.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{apollo} -fsanitize=alignment -fsanitize-trap=alignment %s -o program
// RUN: %{strict} ./program 2>&1 | FileCheck %s --implicit-check-not=apollo:
// RUN: %if emulated-gpu %{ %{for-emulator} %s -o program && %{retarget} program && \
// RUN:   %{emulated} ./program 2>&1 | FileCheck %s --implicit-check-not=apollo: %}
// CHECK-DAG: results 48 48 48 48 8
// CHECK-DAG: {{strict-device|emulated-gpu}}: launches=16 to=
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>
using namespace apollo;

struct alignas(64) Gains {
  double gain[3] = {1, 1, 1};
};
struct alignas(2048) Cell {
  double value = 0;
};
struct alignas(1024) Options {
  char unused = 0;
  int step = 1;
};

Cell global[2];

int main() {
  std::vector<Cell> staged(2), resident(2), mapped(2);
  const Options chosen, *options = &chosen;
  const Gains gains;
  Cell *a = staged.data(), *b = resident.data(), *c = mapped.data();
  const Resident keep(b, 2);
  double *first = &b->value;
  std::vector<std::vector<char>> others;
#pragma omp target data map(tofrom : c[0 : 2])
  for (int step = 0; step < 8; ++step) {
    // This one places the Resident, and knows nothing of its elements' type.
    forall<gpu_parallel_exec>(0, 1, [=](int i) { first[i] += options->step; });
    others.emplace_back(48);
    forall<gpu_parallel_exec>(0, 2, [=](int i) {
      const double sum = 6 * gains.gain[i];
      a[i].value += sum, c[i].value += sum, global[i].value += sum;
      b[i].value += i * sum;
    });
  }
  keep.to_host();
  std::printf("results %g %g %g %g %g\n", a[1].value, b[1].value, c[1].value,
              global[1].value, *first);
}
