// Nests and regions whose results show their threads are left as written, each
// with a remark.
// RUN: %{raja-case} %s
// RUN: %{apollo} -fsyntax-only %s %{raja-headers} 2>&1 | FileCheck %s --implicit-check-not=remark:
// EVERY-VARIANT
// LAUNCHES: 0
#include "case.hpp"

#include <RAJA/RAJA.hpp>

#include <omp.h>

using Parallel = RAJA::omp_parallel_for_exec;
using Shared = RAJA::omp_for_exec;
using Team = RAJA::omp_parallel_region;
using Range = RAJA::TypedRangeSegment<int>;
using RAJA::make_tuple;
using RAJA::region;
using namespace RAJA::statement;

// clang-format off
int main() {
  omp_set_num_threads(3);
  auto values = filled(N, 1);
  double *x = values.data();
  const Range all(0, N);

  // CHECK: differ.cpp:[[@LINE+2]]:{{.*}} remark: {{.*}} a parameter may carry something from one iteration
  RAJA::kernel_param<RAJA::KernelPolicy<For<0, RAJA::omp_parallel_for_static_exec<>, Lambda<0>>>>(
      make_tuple(all), make_tuple(0), [=](int i, int &count) { x[i] += ++count; });

  // A nested team has one thread, so this is a program that works.
  // CHECK: differ.cpp:[[@LINE+2]]:{{.*}} remark: {{.*}} one thread run certain iterations in order
  RAJA::kernel<RAJA::KernelPolicy<For<0, Parallel, For<1, Parallel, Lambda<0>>>>>(
      make_tuple(Range(0, 100), Range(0, 100)), [=](int i, int j) { x[i] += j; });

  int entered = 0;
  region<Team>([&] {
    // CHECK: remark: {{.*}} has a side effect outside the loops
    RAJA::atomicAdd<RAJA::auto_atomic>(&entered, 1);
    RAJA::forall<Shared>(all, [=](int i) { x[i] += 1; });
  });

  region<Team>([=] {
    // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} in its region, it calls 'omp_get_thread_num'
    const int thread = omp_get_thread_num();
    RAJA::forall<RAJA::omp_for_nowait_static_exec<>>(all, [=](int i) { x[i] += thread; });
  });

  region<Team>([=] {
    std::vector<double> scratch(8);
    // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} memory that each thread of its region sets up
    RAJA::forall<Shared>(all, [&](int i) { x[i] = (scratch[i % 8] += 1); });
  });

  const RAJA::ReduceSum<RAJA::omp_reduce, int> threads(0);
  region<Team>([=] {
    // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} each thread uses a reducer or team memory outside the loops
    threads += 1;
    RAJA::forall<Shared>(all, [=](int i) { x[i] *= 2; });
  });

  region<Team>([=] {
    // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} another loop of its region is not tuned
    RAJA::forall<Shared>(all, [=](int i) { x[i] -= 3; });
    // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} 'omp_get_num_threads'
    RAJA::forall<Shared>(all, [=](int i) { x[i] += omp_get_num_threads(); });
  });

#pragma omp parallel
  // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} region around it is not one that Apollo can see
  RAJA::forall<Shared>(all, [=](int i) { x[i] += i; });

  region<Team>([=] {
    // CHECK: differ.cpp:[[@LINE+4]]:{{.*}} remark: {{.*}} uses a parameter as each thread has left it
    RAJA::kernel_param<RAJA::KernelPolicy<
        For<0, RAJA::omp_for_nowait_static_exec<>, Lambda<0>>, For<0, RAJA::omp_for_nowait_static_exec<>, Lambda<1>>>>(
        make_tuple(all), make_tuple(0),
        [=](int i, int &last) { last = i; },
        // CHECK: remark: {{.*}} uses a parameter as each thread has left it
        [=](int i, int last) { x[i] += last; });
  });

  int total = 0;
  RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>(
      RAJA::LaunchParams(), RAJA::expt::Reduce<RAJA::operators::plus>(&total),
      [=](RAJA::LaunchContext context, RAJA::expt::ValOp<int, RAJA::operators::plus> &part) {
        // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} each thread uses a reducer or team memory outside the loops
        part += 1 << 20;
        RAJA::loop<RAJA::LoopPolicy<Shared>>(context, all, [&](int /*i*/) { part += 1; });
      });

  RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>(
      RAJA::LaunchParams(RAJA::Teams(N), RAJA::Threads(1), sizeof(double)), [=](RAJA::LaunchContext context) {
        // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} or team memory outside the loops
        *context.getSharedMemory<double>(1) = 7;
        context.releaseSharedMemory();
        RAJA::loop<RAJA::LoopPolicy<Shared>>(context, all, [&](int i) {
          x[i] += *context.getSharedMemory<double>(1);
          context.releaseSharedMemory();
        });
      });

  // CHECK: differ.cpp:[[@LINE+1]]:{{.*}} remark: {{.*}} no variants of scans, sorts
  RAJA::inclusive_scan_inplace<Parallel>(RAJA::make_span(x, N));
  std::printf("%d %d %d\n", entered, threads.get(), total);
  print("x", values);
}
