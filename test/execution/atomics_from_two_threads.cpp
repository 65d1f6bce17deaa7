// One thread offloads its atomic updates while another makes them on the host.
// RUN: %{apollo} -O2 %s -o %t && %{strict} %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: 0 updates lost
// CHECK-DAG: strict-device: launches=50 to=
#include <apollo/apollo.hpp>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>
using namespace apollo;

template <class Policy> void count(long *total) {
  forall<Policy>(0, 1000, [=](int) { atomic_add(total, 1); });
}

int main() {
  long total = 0, launches = 50;
  std::atomic<bool> is_done{false};
  std::thread on_host([&] {
    for (; !is_done; ++launches) {
      count<simd_exec>(&total);
      std::this_thread::sleep_for(std::chrono::microseconds(20));
    }
  });
  for (int step = 0; step < 50; ++step)
    count<gpu_parallel_exec>(&total);
  is_done = true;
  on_host.join();
  std::printf("%ld updates lost\n", 1000 * launches - total);
}
