// Extents hold for indices below 2^48. An unsigned one near 2^64 is no small
// negative number, and so its launch runs on the host.
// RUN: %{apollo} -O2 %s -o %t
// RUN: %{strict} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s
// CHECK-DAG: small 167 167 166
// CHECK-DAG: huge 167 167 166
// CHECK-DAG: signed 166 167 167
// CHECK-DAG: warning: {{.*}}extent
// CHECK-DAG: strict-device: launches=1 to=
// RUN: env APOLLO_CHECK=results %t 2>&1 | FileCheck %s --check-prefix=CHECKED --implicit-check-not=differs
// CHECKED: huge 167 167 166
#include <apollo/apollo.hpp>

#include <cstdint>
#include <cstdio>
#include <vector>

template <class Index> static void count(const char *name, Index first) {
  std::vector<long> bins(100);
  long *bin = &bins[10];
  apollo::forall<apollo::auto_exec>(first, first + 500, [=](Index i) {
    apollo::atomic_add(bin + (i % 3), 1);
  });
  std::printf("%s %ld %ld %ld\n", name, bin[0], bin[1], bin[2]);
}

int main() {
  count<std::uint64_t>("small", 0);
  count<std::uint64_t>("huge", 0xffffffffffff0000);
  count<std::int64_t>("signed", std::int64_t{1} << 60);
}
