// The `private` variants add atomic sums in copies, and lose none of them.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t
// DEFINE: %{run} = %{launches} env OMP_WAIT_POLICY=passive OMP_NUM_THREADS=3
// RUN: %{run} APOLLO_VARIANT=omp-private %t 2>&1 | FileCheck %s
// RUN: %{run} APOLLO_VARIANT=simd-private %t 2>&1 | FileCheck %s
// RUN: %{run} APOLLO_VARIANT=omp-private-dynamic-chunk7 %t 2>&1 | FileCheck %s
// RUN: %{run} %t 2>&1 | FileCheck %s
// RUN: %{apollo} --apollo-offload=none -O3 %s -o %t.O3
// RUN: %{run} APOLLO_VARIANT=omp-private %t.O3 2>&1 | FileCheck %s
// CHECK: 0 wrong

// Only the loops whose sums nobody reads get the variant.
// RUN: env APOLLO_REPORT=1 APOLLO_VARIANT=simd-private %t 2>&1 | FileCheck %s --check-prefix=HAS
// HAS-DAG: scatter {{.*}} simd-private
// HAS-DAG: two_arrays {{.*}} simd-private
// HAS-DAG: reads_through_alias {{.*}} simd-private
// HAS-DAG: reads_own_sum {{.*}} simd -
// HAS-DAG: tickets {{.*}} simd -

// RUN: %{apollo} --apollo-offload=none -O2 -S -emit-llvm %s -o - | FileCheck %s --check-prefix=IR
// IR-DAG: call void @apollo_add_privately(
// IR-DAG: call void @apollo_merge_private_bytes(
#include <apollo/apollo.hpp>

#include <sys/mman.h>

#include <cstdint>
#include <cstdio>
#include <thread>
#include <vector>
using namespace apollo;

int wrong = 0;

template <class T> void scatter(T *sums, const int *bins, int count) {
  forall<auto_exec>(0, count, [=](int i) {
    atomic_add(&sums[bins[i]], static_cast<T>((i % 7) - 2));
  });
}

/// Whole numbers make the sums exact in any order.
template <class T, class Bin> void check_scatter(int count, int size, Bin bin) {
  std::vector<int> bins(count);
  std::vector<T> sums(size, 1);
  std::vector<T> wanted = sums;
  for (int i = 0; i < count; ++i) {
    bins[i] = static_cast<int>(bin(static_cast<std::uint64_t>(i)) % size);
    wanted[bins[i]] += static_cast<T>(3 * ((i % 7) - 2));
  }
  for (int launch = 0; launch < 3; ++launch)
    scatter(sums.data(), bins.data(), count);
  wrong += sums != wanted;
}

template <class T> void check_patterns() {
  using Number = std::uint64_t;
  const auto anywhere = [](Number i) {
    return (i * 0x9E3779B97F4A7C15) >> 20U;
  };
  check_scatter<T>(1, 1, anywhere);
  check_scatter<T>(50000, 13, anywhere);
  check_scatter<T>(200000, 100000, anywhere);
  // Beyond the reach of all windows.
  check_scatter<T>(200000, 6000000, anywhere);
  check_scatter<T>(900000, 1000000,
                   [=](Number i) { return i + (anywhere(i) % 64); });
  check_scatter<T>(900000, 900000, [](Number i) { return 899999 - i; });
}

void two_arrays(double *mass, int *counts, int size) {
  forall<auto_exec>(0, size, [=](int i) {
    atomic_sub(&mass[i % 5], 0.5);
    atomic_add(&counts[i % 3], 1);
  });
}

void reads_through_alias(long *sums, const long *alias, long *seen, int size) {
  forall<auto_exec>(0, size, [=](int i) {
    atomic_add(&sums[i], i);
    seen[i] = alias[i];
  });
}

/// With so few captures, LLVM passes them to the iteration as arguments.
void doubles_through_alias(long *const *sums, long *alias, int size) {
  forall<auto_exec>(0, size, [=](int i) {
    long *own = &alias[i];
    atomic_add(sums[i], 1);
    *own *= 2;
  });
}

void reads_own_sum(long *sums, long *seen, int size) {
  forall<auto_exec>(0, size, [=](int i) {
    atomic_add(&sums[i], 1);
    seen[i] = sums[i];
  });
}

void tickets(int *next, int *taken, int size) {
  forall<auto_exec>(0, size, [=](int) { taken[atomic_add(next, 1)] = 1; });
}

void check_reads() {
  constexpr int size = 5000;
  std::vector<long> sums(size, 10);
  std::vector<long> seen(size);
  reads_through_alias(sums.data(), sums.data(), seen.data(), size);
  for (int i = 0; i < size; ++i)
    wrong += seen[i] != 10 + i || sums[i] != 10 + i;
  reads_own_sum(sums.data(), seen.data(), size);
  wrong += seen != sums;
  std::vector<long *> places(size);
  for (int i = 0; i < size; ++i)
    places[i] = &sums[i];
  doubles_through_alias(places.data(), sums.data(), size);
  for (int i = 0; i < size; ++i)
    wrong += sums[i] != 2 * (seen[i] + 1);
  int next = 0;
  std::vector<int> taken(size);
  tickets(&next, taken.data(), size);
  wrong += taken != std::vector<int>(size, 1);
}

/// Numbers of two types share sixteen bytes, and another thread has a third.
void check_neighbours() {
  struct alignas(16) {
    double mass[5];
    int counts[3];
    volatile int others;
  } all{};
  std::thread other([&] {
    for (int i = 0; i < 300000; ++i) {
      all.others = all.others + 1;
      atomic_add(&all.counts[2], 1);
    }
  });
  for (int launch = 0; launch < 500; ++launch)
    two_arrays(all.mass, all.counts, 30);
  other.join();
  wrong += all.mass[4] != -1500 || all.counts[0] != 5000 ||
           all.counts[2] != 305000 || all.others != 300000;
}

/// A window reaches over pages that cannot be written.
void check_gap() {
  constexpr std::size_t page = 65536;
  auto *memory = static_cast<char *>(
      mmap(nullptr, 5 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (const std::size_t number : {1, 3})
    mprotect(memory + (number * page), page, PROT_READ | PROT_WRITE);
  auto *sums = reinterpret_cast<int *>(memory + page);
  constexpr int last = (3 * page / sizeof(int)) - 1;
  std::vector<int> bins(14000);
  for (std::size_t i = 1; i < bins.size(); i += 2)
    bins[i] = last;
  scatter(sums, bins.data(), 14000);
  wrong += sums[0] != 7000 || sums[last] != 7000;
}

int main() {
  check_patterns<double>();
  check_patterns<float>();
  check_patterns<int>();
  check_patterns<unsigned long>();
  check_reads();
  check_neighbours();
  check_gap();
  std::printf("%d wrong\n", wrong);
}
