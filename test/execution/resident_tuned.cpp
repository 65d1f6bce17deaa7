// Tuned kernels on Resident data give the serial result wherever they run, and
// do try the device. test/unit has the decisions, against known costs.
// RUN: %{apollo} -O2 %s -o %t && %{launches} %{strict} %t 2>&1 | FileCheck %s
// CHECK-DAG: 0 wrong
// CHECK-DAG: resident:
// CHECK-DAG: strict-device: launches={{[1-9][0-9]*}} to=
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>
using namespace apollo;

template <class Policy> std::vector<unsigned> simulate() {
  constexpr int size = 30000;
  std::vector<unsigned> u(size, 1), v(size, 2);
  const Resident keep_u(u.data(), size), keep_v(v.data(), size);
  for (int step = 0; step < 100; ++step) {
    forall<Policy>(0, size, [&](int i) {
      for (int k = 0; k < 30; ++k)
        v[i] = v[i] * 31 + u[(i + k) % size];
    });
    forall<Policy>(0, size, [&](int i) { u[i] += v[v[i] % size] + i; });
    if (step % 30 == 0) {
      keep_u.to_host();
      u[step] = u[0];
      keep_u.host_changed();
    }
  }
  keep_u.to_host();
  return {u.begin(), u.end()};
}

int main() {
  std::printf("%d wrong\n",
              simulate<auto_exec>() != simulate<cpu_serial_exec>());
}
