// Code outside any kernel updates the same data while a launch is on the device.
// RUN: %{apollo} -O1 %s -o %t && rm -rf %t.samples
// RUN: %{strict} APOLLO_VARIANT=offload %t sums 2>&1 | FileCheck %s --check-prefix=SUMS
// SUMS-DAG: sums 1005 3.5 251 -995
// SUMS-DAG: strict-device: launches=1 to=
//
// What cannot be merged is an error if the device was asked for.
// RUN: not %{strict} APOLLO_VARIANT=offload %t tickets 2>&1 | FileCheck %s --check-prefix=LOST
// LOST: apollo: error: {{.*}} other code changed a value meanwhile that the kernel updated atomically
//
// The tuner does not ask, although a recording gives each variant its turn.
// RUN: %{strict} APOLLO_MODE=record APOLLO_DIR=%t.samples %t tickets 2>&1 \
// RUN:   | FileCheck %s --check-prefix=TUNED --implicit-check-not=apollo:
// TUNED-DAG: tickets 100000
// TUNED-DAG: strict-device: launches=0 to=
// RUN: %{strict} APOLLO_MODE=record APOLLO_DIR=%t.samples %t resident 2>&1 \
// RUN:   | FileCheck %s --check-prefix=RESIDENT --implicit-check-not=apollo:
// RESIDENT-DAG: tickets 100000
// RESIDENT-DAG: strict-device: launches={{[1-9]}}
#include "around_launch.hpp"

#include <apollo/apollo.hpp>

#include <cstdio>
#include <string>
#include <vector>
using namespace apollo;

constexpr int size = 1000;

void sums() {
  int count = 0;
  std::vector<double> dense(size, 1);
  std::vector<unsigned char> bytes(4, 0);
  std::vector<std::vector<long>> rows(2, std::vector<long>(1));
  after_kernel = [&] {
    count += 5, dense[7] += 2, bytes[1] += 1, rows[1][0] += 5;
  };
  forall<auto_exec>(0, size, [&](int i) {
    atomic_add(&count, 1);
    atomic_add(&dense[i], 0.5);
    atomic_add(&bytes[i % 4], 1);
    atomic_sub(rows[i % 2].data(), 2);
  });
  std::printf("sums %d %g %d %ld\n", count, dense[7], bytes[1], rows[1][0]);
}

void tickets(bool is_resident) {
  int next = 0;
  std::vector<int> ticket(size);
  const Resident keep(&next, is_resident ? 1 : 0);
  if (!is_resident)
    after_kernel = [&] { ++next; };
  for (int step = 0; step < 100; ++step)
    forall<auto_exec>(0, size,
                      [&](int i) { ticket[i] = atomic_add(&next, 1); });
  keep.to_host();
  std::printf("tickets %d\n", next);
}

int main(int, char **argv) {
  const std::string use = argv[1];
  if (use == "sums")
    sums();
  else
    tickets(use == "resident");
}
