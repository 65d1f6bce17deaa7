// APOLLO_CHECK=results passes a correct program, changes nothing that it can
// see, and says what it left out.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{apollo} -O1 %s -o app
// RUN: %{strict} APOLLO_CHECK=results APOLLO_DIR=saved OMP_NUM_THREADS=3 ./app >out 2>err
// RUN: FileCheck %s --match-full-lines <out
// RUN: FileCheck %s --check-prefix=SUMMARY --implicit-check-not=checked: --implicit-check-not=apollo: <err
// RUN: FileCheck %s --check-prefix=DEVICE <err
// RUN: not ls saved/*
// RUN: ./app 2>&1 | FileCheck %s --match-full-lines --implicit-check-not=apollo:
// SUMMARY: apollo: checked the results of {{[0-9]+}} launches of 14 of 20 kernels
// DEVICE: strict-device: launches={{[3-9][0-9]|[0-9][0-9][0-9]+}}
//
// The launch's own results count too, and a run with nothing checked says so.
// RUN: not %{strict} APOLLO_CHECK=results ./app stale 2>&1 | FileCheck %s --check-prefix=STALE
// RUN: env APOLLO_CHECK=results ./app print 2>&1 | grep 'warning: no results were checked'
#include <apollo/apollo.hpp>

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
using namespace apollo;

namespace {

constexpr int size = 1000;
using Doubles = std::vector<double>;

double sum_of(const Doubles &x) {
  return std::accumulate(x.begin(), x.end(), 0.0);
}

// CHECK: reducers 1498510 -1 at 3, harmonic 22.456413
void reducers() {
  const ReduceSum<long> count(10);
  const ReduceMinLoc<float, int> lowest(5);
  const ReduceSum<double> harmonic;
  for (int pass = 0; pass < 3; ++pass)
    forall<auto_exec>(0, size, [=, &count](int i) {
      count += i;
      lowest.minloc(i % 7 == 3 ? -1 : 0, i);
      harmonic += 1.0 / (i + 1);
    });
  std::printf("reducers %ld %g at %d, harmonic %.6f\n", count.get(),
              lowest.get(), lowest.get_loc(), harmonic.get());
}

// Rounding is all that is left of these sums.
// CHECK-NEXT: cancelled 1 1, most 999
void cancellation() {
  const ReduceSum<double> balance;
  forall<cpu_parallel_exec>(0, 2 * size, [=](int i) {
    balance += (i < size ? 0.1 : -0.1) * (i % size);
  });
  Doubles force{0, 0, 0, 1};
  int most = 0;
  forall<auto_exec>(0, 2 * size, [&](int i) {
    atomic_add(&force[i % 2], (i < size ? 0.1 : -0.1) * (i % size));
    atomic_max(&most, i % size);
    atomic_add(&force[2], i + 1 < 2 * size ? 1e-9 : 1e8);
    atomic_min(&force[3], i % 2 == 0 ? 0.0 : -0.0);
  });
  std::printf("cancelled %d %d, most %d\n", std::abs(balance.get()) < 1e-6,
              std::abs(force[0]) < 1e-6, most);
}

// CHECK-NEXT: resident 6000, mapped 0 then 3000
void data_on_device() {
  Doubles u(size);
  {
    const Resident keep(u.data(), u.size());
    for (int step = 0; step < 3; ++step) {
      forall<gpu_parallel_exec>(0, size, [&](int i) { u[i] += 1; });
      forall<simd_exec>(0, size, [&](int i) { u[i] += 1; });
    }
  }
  Doubles v(size, 2);
  double *p = v.data();
  double on_host = 0;
#pragma omp target data map(tofrom : p[0 : size])
  {
    std::fill(v.begin(), v.end(), 0);
    forall<auto_exec>(0, size, [=](int i) { p[i] += 1; });
    on_host = sum_of(v);
  }
  std::printf("resident %g, mapped %g then %g\n", sum_of(u), on_host,
              sum_of(v));
}

int *global_pointer;

// CHECK-NEXT: gaps lost 0, kernels added 64 64
void gaps() {
  std::vector<int> x(2 * size);
  global_pointer = x.data();
  std::atomic<bool> is_done{false};
  int lost = 0;
  std::thread filler([&] {
    volatile int *gap = &x[size + 1];
    for (int value = 1; !is_done; ++value) {
      lost += *gap != value - 1 ? 1 : 0;
      *gap = value;
    }
  });
  for (int step = 0; step < 64; ++step) {
    forall<auto_exec>(0, size / 2, [&](int i) { x[4 * i] += 1; });
    forall<auto_exec>(0, size / 2,
                      [](int i) { global_pointer[(4 * i) + 2] += 1; });
  }
  is_done = true;
  filler.join();
  std::printf("gaps lost %d, kernels added %d %d\n", lost, x[4], x[6]);
}

// CHECK-NEXT: callers 8000 8000, nested 4500
void callers() {
  const auto work = [](Doubles &x) {
    for (int step = 0; step < 8; ++step)
      forall<auto_exec>(0, size, [&](int i) { x[i] += 1; });
  };
  Doubles x(size);
  Doubles y(size);
  std::thread other(work, std::ref(y));
  work(x);
  other.join();

  Doubles z(size);
  forall<cpu_parallel_exec>(0, 10, [&](int row) {
    forall<auto_exec>(0, 100, [&](int i) { z[(100 * row) + i] += row; });
  });
  std::printf("callers %g %g, nested %g\n", sum_of(x), sum_of(y), sum_of(z));
}

struct Tagged {
  char tag;
  double value;
  unsigned flags : 3;
};

// CHECK-NEXT: aliases 499 999, list 2 0
// SUMMARY: partly checked: {{.*}} in {{.*}}layouts: not the unions and bit-fields in 'items'
// SUMMARY: partly checked: {{.*}} in 'upper'
void layouts() {
  std::vector<Tagged> items(size);
  Tagged *const upper = &items[size / 2];
  const Tagged *const end = items.data() + size;
  forall<auto_exec>(0, size / 2, [&, upper, end](int i) {
    items[i] = {'a', 1.0 * i, 1};
    upper[i] = {'b', items[i].value + static_cast<double>(end - upper), 2};
  });
  const std::vector<int> chosen{7, 900, 3};
  Doubles x(size);
  forall<auto_exec>(ListSegment(chosen.data(), chosen.size()),
                    [&](int i) { x[i] += 2; });
  std::printf("aliases %g %g, list %g %g\n", items[499].value, items[999].value,
              x[900], x[4]);
}

// The check's own arithmetic is inexact, and the kernel's is not.
// CHECK-NEXT: flags 0, errno 0
void environment() {
  Doubles x(size, 1);
  const auto twice = [&] {
    forall<simd_exec>(0, size, [&](int i) { x[i] = std::ldexp(x[i], 1); });
  };
  twice();
  std::feclearexcept(FE_ALL_EXCEPT);
  errno = 0;
  twice();
  const int flags = std::fetestexcept(FE_ALL_EXCEPT);
  std::printf("flags %d, errno %d\n", flags, errno);
}

// CHECK-NEXT: printed once
// SUMMARY: not checked: {{.*}}results_lawful.cpp:[[@LINE+2]]:{{.*}}print: it calls printf
void print() {
  forall<auto_exec>(0, 4, [](int i) {
    if (i == 2)
      std::printf("printed %s\n", "once");
  });
}

// CHECK-NEXT: called 1000, kept 500, caught 1, global 1
// SUMMARY: not checked: {{.*}}: it makes an indirect call
// SUMMARY: not checked: {{.*}}: its results may depend on the order of its atomic
// SUMMARY: not checked: {{.*}}: it may throw
// SUMMARY: not checked: {{.*}}: it reaches '{{.*}}global_pointer' through a global
// SUMMARY: not checked: {{.*}}: it may overwrite a value that all its iterations read
void unchecked() {
  static std::atomic<int> calls{0};
  void (*volatile hidden)() = [] { ++calls; };
  forall<cpu_parallel_exec>(0, size, [call = hidden](int) { call(); });

  std::vector<int> kept(size);
  int count = 0;
  forall<auto_exec>(0, size, [&](int i) {
    if (i % 2 == 0)
      kept[atomic_add(&count, 1)] = i;
  });

  int caught = 0;
  try {
    forall<cpu_parallel_exec>(0, size, [](int i) {
      if (i == 5)
        throw std::bad_alloc();
    });
  } catch (const std::bad_alloc &) {
    ++caught;
  }

  std::vector<int> x(size);
  global_pointer = x.data();
  forall<cpu_parallel_exec>(0, size, [](int i) {
    if (global_pointer[i] == 0)
      global_pointer[i] = 1;
  });
  std::printf("called %d, kept %d, caught %d, global %d\n", calls.load(), count,
              caught, x[9]);

  const int &first = x[0];
  forall<simd_exec>(0, 1, [&](int i) { x[i] = first; });
}

// STALE: in {{.*}}stale differs from the serial loop in variant offload
// STALE-NEXT: the first difference is in x[7]: 6 in the serial loop, but 2
// STALE-NEXT: found in launch 2, of 1000 iterations, by the launch itself
// STALE-NEXT: without host_changed()
void stale() {
  Doubles x(size);
  const Resident keep(x.data(), x.size());
  for (int step = 0; step < 2; ++step) {
    forall<gpu_parallel_exec>(0, size, [&](int i) { x[i] += 1; });
    keep.to_host();
    x[7] = 5;
  }
}

} // namespace

int main(int count, char **arguments) {
  if (count > 1) {
    (std::string(arguments[1]) == "stale" ? stale : print)();
    return 0;
  }
  for (const auto run : {reducers, cancellation, data_on_device, gaps, callers,
                         layouts, environment, print, unchecked})
    run();
}
