// A host launch does no more work where there are more stale ranges, or more
// Resident arrays. The processor's trap flag counts its instructions.
// REQUIRES: x86
// RUN: %{apollo} -O1 -mno-red-zone %s -o %t
// RUN: %{strict} %t 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: rows: steady
// CHECK-DAG: patches: steady
// CHECK-DAG: strict-device: launches=442 to=
#include <apollo/apollo.hpp>

#include <csignal>
#include <cstdio>
#include <vector>
using namespace apollo;

volatile long steps = 0;

template <class Work> long instructions_of(Work work) {
  steps = 0;
  asm volatile("pushfq; orq $0x100, (%%rsp); popfq" : : : "memory", "cc");
  work();
  asm volatile("pushfq; andq $~0x100, (%%rsp); popfq" : : : "memory", "cc");
  return steps;
}

void add_one(double *x, int size) {
  forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] += 1; });
}

// Backwards, so that each range goes in before all others.
long rows(int count) {
  ResidentArray<double> array(16 * count);
  add_one(array.data(), 16 * count);
  const auto touch = [&](int row) {
    double *x = &array[16 * row];
    forall<cpu_serial_exec>(0, 4, [=](int i) { x[i] += 1; });
  };
  for (int row = count - 1; row > 0; --row)
    touch(row);
  return instructions_of([&] { touch(0); });
}

long patches(int count) {
  std::vector<ResidentArray<double>> all;
  long last = 0;
  for (int patch = 1; patch <= count; ++patch) {
    double *x = all.emplace_back(64).data();
    add_one(x, 64);
    const auto unseen_call = [=] {
      forall<cpu_serial_exec>(0, 1, [=](int i) {
        if (x[i] < 0)
          std::puts("negative");
      });
    };
    if (patch == count)
      last = instructions_of(unseen_call);
    else
      unseen_call();
  }
  return last;
}

void compare(const char *name, long (*measure)(int), int count) {
  const long few = measure(count), many = measure(10 * count);
  std::printf("%s: %s, %ld then %ld\n", name,
              few > 0 && many < 2 * few ? "steady" : "growing", few, many);
}

int main() {
  std::signal(SIGTRAP, [](int) { steps = steps + 1; });
  compare("rows", rows, 400);
  compare("patches", patches, 40);
}
