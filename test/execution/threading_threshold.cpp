// Threads win one kernel's race, but its neighbour pays more than they save.
// Both must end up on one thread, with every iteration run once all along.
// RUN: %{apollo} -O2 %s -o %t && env OMP_NUM_THREADS=2 %t | FileCheck %s
// CHECK: on one thread, 0 wrong
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cstdio>
#include <omp.h>
#include <vector>
using namespace apollo;

namespace {

void spin(double seconds) {
  const double end = omp_get_wtime() + seconds;
  while (omp_get_wtime() < end) {
  }
}

} // namespace

int main() {
  constexpr int size = 64, steps_to_believe = 3000, most_steps = 100000;
  std::vector<int> runs(size), threads(size);
  int steps = 0, serial_steps = 0;
  for (; serial_steps < steps_to_believe && steps < most_steps; ++steps) {
    forall<auto_exec>(0, size, [&](int i) {
      spin(1e-6);
      ++runs[i];
      threads[i] = omp_get_num_threads();
    });
    const bool was_threaded = threads[0] > 1;
    forall<auto_exec>(0, 1, [=](int) { spin(was_threaded ? 200e-6 : 2e-6); });
    // A trial of threads now and then is no relapse.
    serial_steps =
        was_threaded ? std::max(serial_steps - 5, 0) : serial_steps + 1;
  }
  std::printf("on %s, %td wrong\n",
              serial_steps == steps_to_believe ? "one thread" : "threads",
              size - std::count(runs.begin(), runs.end(), steps));
}
