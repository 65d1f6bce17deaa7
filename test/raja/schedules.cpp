// A schedule may have one thread run certain iterations in order. Such a loop is
// tuned only where its iterations are shown to be independent.
// RUN: %{apollo} -O2 %s %{raja} -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// DEFINE: %{run} = env OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive
// RUN: %{run} APOLLO_VARIANT=simd %t | FileCheck %s
// RUN: %{run} APOLLO_VARIANT=omp-dynamic-chunk3 %t | FileCheck %s
// RUN: %{run} APOLLO_VARIANT=offload %{strict} %t 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DEVICE
// REMARK-COUNT-4: not tuned: its schedule has one thread run certain iterations
// REMARK: not tuned: it has an OpenMP construct
// REMARK-NOT: remark
// DEVICE-DAG: strict-device: launches=2 to=
#include <RAJA/RAJA.hpp>

#include <omp.h>

#include <cstdio>
#include <vector>

using Range = RAJA::TypedRangeSegment<int>;
template <int Chunk> using Static = RAJA::omp_parallel_for_static_exec<Chunk>;
constexpr int size = 6400;

static void within_chunks() {
  std::vector<double> coarse(size / 4), rows(size, 1), lanes(2), halves(2);
  RAJA::forall<Static<4>>(Range(0, size),
                          [c = coarse.data()](int i) { c[i / 4] += 1; });
  RAJA::forall<RAJA::omp_parallel_for_dynamic_exec<100>>(
      Range(0, size), [r = rows.data()](int i) {
        if (i % 100 != 0)
          r[i] += r[i - 1];
      });
  RAJA::forall<Static<1>>(Range(0, size),
                          [l = lanes.data()](int i) { l[i % 2] += 1; });
  RAJA::forall<RAJA::omp_parallel_for_static_exec<>>(
      Range(0, size), [h = halves.data()](int i) { h[2 * i / size] += 1; });
  // CHECK-DAG: chunks: 4 100 3200 3200
  std::printf("chunks: %g %g %g %g\n", coarse[7], rows[199], lanes[1],
              halves[1]);
}

static void increment(double *to, const double *from, int count) {
  RAJA::forall<Static<size>>(Range(0, count),
                             [=](int i) { to[i] = from[i] + 1; });
}

static void told_by_the_launch() {
  std::vector<double> x(size), y(size);
  increment(y.data(), x.data(), size);
  increment(x.data() + 1, x.data(), size - 1);

  const std::vector<int> repeated(size, 3);
  const auto count = [y = y.data()](int i) { y[i] += 1; };
  RAJA::forall<Static<size>>(Range(0, size), count);
  RAJA::forall<Static<size>>(
      RAJA::TypedListSegment<int>(repeated.data(), size,
                                  RAJA::resources::Host::get_default()),
      count);
  // CHECK-DAG: launches: 6399 2 6402
  std::printf("launches: %g %g %g\n", x.back(), y[2], y[3]);
}

static void on_one_thread() {
  std::vector<int> bin(size), counts(3);
  for (int i = 0; i < size; ++i)
    bin[i] = i % 3;
  omp_set_num_threads(1);
  RAJA::forall<RAJA::omp_parallel_for_exec>(
      Range(0, size), [&](int i) { counts[bin[i]] += 1; });
  std::vector<int> visits(3);
  RAJA::forall<RAJA::omp_parallel_for_exec>(
      RAJA::TypedListSegment<int>(bin.data(), size,
                                  RAJA::resources::Host::get_default()),
      [to = visits.data()](int i) { to[i] += 1; });
  omp_set_num_threads(2);
  // CHECK-DAG: repeated indices: 2134
  std::printf("repeated indices: %d\n", visits[0]);
  // CHECK-DAG: one thread: 2134
  std::printf("one thread: %d\n", counts[0]);
}

static void with_tasks() {
  std::vector<int> done(50);
#pragma omp parallel
#pragma omp single
  {
    RAJA::forall<RAJA::omp_parallel_for_exec>(Range(0, 50), [&](int i) {
      int *cell = &done[i];
#pragma omp task firstprivate(cell)
      *cell = 1;
    });
    // CHECK-DAG: tasks: 1
    std::printf("tasks: %d\n", done == std::vector<int>(50, 1));
  }
}

int main() {
  within_chunks();
  told_by_the_launch();
  on_one_thread();
  with_tasks();
}
