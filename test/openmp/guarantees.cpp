// Each of these could tell its threads apart, so it is left as written, and
// gives what plain Clang gives with a team of the same size.
// RUN: %{stock} -O1 %s -o %t.stock
// RUN: %{openmp} -O1 %s -o %t 2>&1 | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 %t.stock > %t.wanted
// RUN: env OMP_NUM_THREADS=3 APOLLO_VARIANT=seq %t | diff - %t.wanted
// RUN: %{list} | FileCheck %s --check-prefix=LIST --implicit-check-not=simd,
// LIST: not tuned
#include "Inputs/values.hpp"

#include <omp.h>

#include <complex>
#include <memory>

namespace {

// clang-format off
void private_state(const std::vector<double> &x, std::vector<double> &y) {
  double t = 0;
#pragma omp parallel for private(t) schedule(static, 8)
  for (int i = 0; i < n; ++i) {
    if (i % 8 == 0)
      t = x[i];
    // CHECK: guarantees.cpp:[[@LINE+1]]:{{.*}} not tuned: 't' may carry something
    y[i] += t;
  }
  unsigned seed = 1;
#pragma omp parallel for firstprivate(seed)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: 'seed' may carry something
    y[i] += (seed = (seed * 5) + 1) % 7;
#pragma omp parallel for firstprivate(t) lastprivate(t)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: 't' may carry something
    if (i == 10)
      t = x[i];
  std::vector<double> work(4);
#pragma omp parallel for firstprivate(work)
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 3; ++k)
      work[k] = x[i];
    // CHECK: not tuned: 'work' may carry something
    y[i] += work[i % 4] += 1;
  }
  double row[20] = {};
#pragma omp parallel for firstprivate(row)
  for (int i = 0; i < n; ++i) {
    for (int k = 0; k < 20; ++k)
      if (x[i] > k)
        row[k] = x[i];
    // CHECK: not tuned: 'row' may carry something
    y[i] += row[i % 20];
  }
#pragma omp parallel for firstprivate(work)
  for (int i = 0; i < n; ++i) {
    // CHECK: not tuned: 'work' may carry something
    work.push_back(x[i]);
    y[i] += static_cast<double>(work.size());
  }
  print("private", y), std::printf("%g\n", t);
}

void running_totals(const std::vector<double> &x, std::vector<double> &y) {
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: it does more with 'sum' than its reduction does
    y[i] = sum += x[i];
  int threads = 0;
#pragma omp parallel for reduction(+ : threads)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: it does more with 'threads'
    threads = 1;
  double most = 0;
#pragma omp parallel for reduction(max : most)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: it does more with 'most'
    if (x[i] > most)
      y[i] = most = x[i];
#pragma omp parallel for reduction(max : most)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: it does more with 'most'
    most = x[i] < most ? x[i] : most;
#pragma omp parallel for reduction(max : most)
  for (int i = 1; i < n; ++i)
    // CHECK: not tuned: it does more with 'most'
    if (x[i] > most && x[i - 1] > 2)
      most = x[i - 1];
  bool is_found = false;
#pragma omp parallel for reduction(|| : is_found)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: it does more with 'is_found'
    is_found = is_found || (y[i] += 1) > 500;
  int counts[4] = {};
#pragma omp parallel for reduction(+ : counts)
  for (int i = 0; i < n; ++i)
    // CHECK: not tuned: it does more with 'counts'
    y[i] += counts[i % 4]++;
  std::complex<double> wave;
  // CHECK: [[@LINE+1]]:1: {{.*}} not tuned: its counter or a variable of its clauses has a type
#pragma omp parallel for reduction(+ : wave)
  for (int i = 0; i < n; ++i)
    wave += x[i];
  print("totals", y), print("counts", counts);
  std::printf("%g %d %g %d %g\n", sum, threads, most, is_found, wave.real());
}

void orphan(std::vector<double> &y) {
  // CHECK: [[@LINE+1]]:1: {{.*}} not tuned: it belongs to the team of whichever region calls it
#pragma omp for
  for (int i = 0; i < n; ++i)
    y[i] += 1;
}

char initial(const char *caller = __builtin_FUNCTION()) { return caller[0]; }

void large_variables(const std::vector<double> &x, std::vector<double> &y) {
  static double table[100000] = {1};
  // CHECK: [[@LINE+1]]:1: {{.*}} not tuned: its variables take over 64 KiB
#pragma omp parallel for firstprivate(table)
  for (int i = 0; i < n; ++i)
    y[i] += table[i];
  // CHECK: [[@LINE+1]]:1: {{.*}} not tuned: its variables take over 64 KiB
#pragma omp parallel for
  for (int i = 0; i < 10; ++i) {
    double row[10000] = {};
    row[i] = x[i];
    y[i] += row[static_cast<int>(x[i])];
  }
  print("large", y);
}

void teams(const std::vector<double> &x, std::vector<double> &y) {
#pragma omp parallel for
  // CHECK: not tuned: in its bounds or set-up, it calls 'omp_get_num_threads'
  for (int i = 0; i < omp_get_num_threads(); ++i)
    y[i] += 1000;
#pragma omp parallel for schedule(static, 8)
  for (int i = 0; i < n; ++i)
    // CHECK: [[@LINE+1]]:{{.*}} not tuned: its schedule has one thread run certain
    y[i / 8] += x[i];
#pragma omp parallel for schedule(static)
  for (int i = 0; i < 3000; ++i)
    // CHECK: [[@LINE+1]]:{{.*}} not tuned: its schedule has one thread run certain
    y[i / 1000] = x[i];
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    // CHECK: [[@LINE+1]]:{{.*}} not tuned: it holds 'omp critical'
#pragma omp critical
    y[0] += 1;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    // CHECK: [[@LINE+1]]:{{.*}} not tuned: it declares a static variable
    static double first = x[0];
    y[i] += first;
  }
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    // CHECK: [[@LINE+1]]:{{.*}} not tuned: it uses the name of its function
    y[i] += __func__[0];
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    // CHECK: [[@LINE+1]]:{{.*}} not tuned: it uses the name of its function
    y[i] += initial();
  // CHECK: [[@LINE+1]]:{{.*}} not tuned: only OpenMP's own threads can keep this 'proc_bind' clause
#pragma omp parallel for proc_bind(close)
  for (int i = 0; i < n; ++i)
    y[i] += 1;
#pragma omp parallel
  orphan(y);
  print("teams", y);
}

void regions(const std::vector<double> &x, std::vector<double> &y) {
  int entered = 0;
#pragma omp parallel
  {
    // CHECK: not tuned: its bounds or set-up have a side effect
#pragma omp atomic
    ++entered;
#pragma omp for
    for (int i = 0; i < n; ++i)
      y[i] += 1;
  }
#pragma omp parallel
  {
    const auto owner = std::make_unique<double[]>(2);
    double *work = owner.get();
    // CHECK: not tuned: it uses the address of memory that each thread sets up
#pragma omp for
    for (int i = 0; i < n; ++i) {
      work[i % 2] = x[i];
      y[i] += work[i % 2];
    }
  }
#pragma omp parallel
  {
    double last = 0;
    // CHECK: not tuned: its region may go on with what each thread leaves in 'last'
#pragma omp for
    for (int i = 0; i < n; ++i)
      last = x[i];
    // CHECK: not tuned: another loop of its region is left as written
#pragma omp for
    for (int i = 0; i < n; ++i)
      y[i] += last;
  }
#pragma omp parallel reduction(+ : entered)
  {
    entered += 1;
    // CHECK: not tuned: its region uses 'entered' outside its loops
#pragma omp for
    for (int i = 0; i < n; ++i)
      y[i] += 1;
  }
  print("regions", y), std::printf("%d\n", entered);
}
// clang-format on

} // namespace

int main() {
  const auto x = filled(n, 1);
  auto y = filled(n, 2);
  private_state(x, y);
  running_totals(x, y);
  large_variables(x, y);
  teams(x, y);
  regions(x, y);
}
