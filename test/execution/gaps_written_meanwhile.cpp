// While a launch that the tuner sent to the device runs, another thread writes
// the gaps of its sections. None of those writes is lost.
// A recording gives the device its turn, whatever the timings.
// RUN: %{apollo} -O2 %s -o %t && rm -rf %t.samples
// RUN: %{strict} APOLLO_MODE=record APOLLO_DIR=%t.samples %t 2>&1 | FileCheck %s
// CHECK-DAG: [[#LAUNCHES:]] offloaded, 0 wrong
// CHECK-DAG: strict-device: launches=[[#LAUNCHES]] to=
#include "around_launch.hpp"

#include <apollo/apollo.hpp>

#include <cmath>
#include <cstdio>
#include <thread>
#include <vector>
using namespace apollo;

int main() {
  constexpr int size = 100000;
  std::vector<int> strided(2 * size), scattered(2 * size), to(size);
  std::vector<char> guarded(2 * size);
  for (int i = 0; i < size; ++i)
    to[i] = 2 * (size - 1 - i);

  int offloaded = 0;
  std::thread neighbour;
  before_kernel = [&] {
    ++offloaded;
    neighbour = std::thread([&] {
      for (int i = 1; i < 2 * size; i += 2)
        ++strided[i], ++scattered[i], ++guarded[i];
    });
  };
  after_kernel = [&] { neighbour.join(); };

  int steps = 0;
  for (; offloaded < 2 && steps < 100; ++steps)
    forall<auto_exec>(0, size, [&](int i) {
      ++strided[2 * i];
      ++scattered[to[i]];
      if (std::sqrt(to[i]) >= 0)
        ++guarded[2 * i];
    });

  int wrong = offloaded == 0;
  for (int i = 0; i < 2 * size; ++i) {
    const int expected = i % 2 == 0 ? steps : offloaded;
    wrong += strided[i] != expected || scattered[i] != expected ||
             guarded[i] != expected;
  }
  std::printf("%d offloaded, %d wrong\n", offloaded, wrong);
  std::fflush(stdout);
}
