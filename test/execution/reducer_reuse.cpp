// A reducer that reuses the memory of an earlier one starts clean, and lives as
// long as its last copy.
// RUN: %{apollo} --apollo-offload=none -O1 -fsanitize=address %s -o %t
// RUN: env ASAN_OPTIONS=detect_leaks=0 OMP_WAIT_POLICY=passive %t | FileCheck %s
#include <apollo/apollo.hpp>

#include <omp.h>

#include <cstdio>
#include <optional>
#include <set>
#include <thread>
#include <vector>
using namespace apollo;

static const ReduceSum<double> ends_after_its_thread(0);

static double harmonic(int threads) {
  omp_set_num_threads(threads);
  const ReduceSum<double> sum(0);
  forall<cpu_parallel_exec>(1, 1000, [=](int i) { sum += 1.0 / i; });
  return sum;
}

static double count(int threads, int n) {
  omp_set_num_threads(threads);
  const ReduceSum<double> sum(0.5);
  forall<cpu_parallel_exec>(0, n, [=](int) { sum += 1; });
  return sum;
}

int main() {
  // CHECK: 10.5 20.5 30.5 1.5
  for (const auto &[threads, n] : {std::pair{4, 10}, {1, 20}, {2, 30}, {5, 1}})
    std::printf("%g ", count(threads, n));

  // CHECK-NEXT: 1 result
  std::set<double> results;
  for (int run = 0; run < 4; ++run)
    std::thread([&] { results.insert(harmonic(70)); }).join();
  std::printf("\n%zu result\n", results.size());

  // CHECK-NEXT: 3 then 7
  std::optional<ReduceSum<double>> kept;
  std::thread([&] {
    const std::vector<ReduceSum<double>> many(20);
    const ReduceSum<double> sum(1);
    kept = sum;
  }).join();
  *kept += 2;
  std::printf("%g then ", kept->get());
  kept->reset(7);
  std::printf("%g\n", kept->get());
}
