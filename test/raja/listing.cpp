// RUN: %{rewrite} --kernels %s -- -std=c++17 %{raja-headers} | FileCheck %s
// RUN: %{rewrite} --kernels=json %s -- -std=c++17 %{raja-headers} \
// RUN:   | FileCheck %s --check-prefix=JSON
#include <RAJA/RAJA.hpp>
#include <apollo/apollo.hpp>
#include <apollo/raja.hpp>

#include <omp.h>

#include <atomic>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;
using List = RAJA::TypedListSegment<int>;
using Set = RAJA::TypedIndexSet<Range, List>;
using Sum = RAJA::ReduceSum<RAJA::omp_reduce, double>;
using RAJA::statement::For;
void opaque(double);

struct Negate {
  double *x;
  void operator()(int i) const { x[i] = -x[i]; }
};

struct Ticket {
  Ticket() = default;
  Ticket(const Ticket & /*other*/) : number(next++) {}

  static inline std::atomic<int> next;
  int number = 0;
};

template <class Body> static void wrapper(const std::string &name, Body body) {
  RAJA::forall<Parallel>(Range(0, 9), RAJA::Name(name.c_str()), body);
}

// clang-format off
void tuned(double *x, const double *y, const Set &set) {
  const Sum sum(0);
  // CHECK: listing.cpp:[[@LINE+6]]:{{[0-9]+}}: RAJA::forall<omp_parallel_for_exec> in tuned [dot]: seq, simd, omp, offload
  // CHECK-NEXT: map(to: x): read x[i]
  // CHECK-NEXT: map(to: y): read y[i + 1]
  // CHECK-NEXT: reduction: sum
  // CHECK-NEXT: features: {{.*}} index_type=int
  // JSON: "call": "RAJA::forall",{{[[:space:]]+}}"name": "dot",
  RAJA::forall<Parallel>(Range(0, 9), RAJA::Name("dot"), [=](int i) { sum += x[i] * y[i + 1]; });

  // One kernel serves all kinds of segment.
  // CHECK-NEXT: RAJA::forall<ExecPolicy<seq_exec, omp_parallel_for_exec>> in tuned: seq, simd, omp, offload
  // CHECK-NEXT: map(from: x): write x[i]
  // CHECK-NEXT: features: {{.*}} index_type=IndexSet
  RAJA::forall<RAJA::ExecPolicy<RAJA::seq_segit, Parallel>>(set, [=](int i) { x[i] = 0; });

  // CHECK-NEXT: listing.cpp:[[@LINE+1]]:3: RAJA::forall<omp_parallel_for_exec> in tuned: seq
  RAJA::forall<Parallel>(Range(0, 9), Negate{x});

  // CHECK: RAJA::forall<omp_parallel_for_static_exec<64>> in tuned: seq
  RAJA::forall<RAJA::omp_parallel_for_static_exec<64>>(Range(0, 9), [=](int i) { x[i] = 2; });

  // CHECK: RAJA::forall<omp_parallel_for_guided_exec<>> in tuned: seq
  RAJA::forall<RAJA::omp_parallel_for_guided_exec<>>(Range(0, 9), [=](int i) { x[i] = 3; });

  // CHECK: listing.cpp:[[@LINE+1]]:{{.*}} in tuned [passed on]: seq
  wrapper("passed on", [=](int i) { x[i] = 1; });

  // CHECK: listing.cpp:[[@LINE+2]]:{{.*}} RAJA::kernel<omp_parallel_for_exec> in tuned: seq, simd, omp, offload
  RAJA::kernel<RAJA::KernelPolicy<For<1, Parallel, For<0, RAJA::seq_exec, RAJA::statement::Lambda<0>>>>>(
      RAJA::make_tuple(Range(0, 3), Range(0, 3)), [=](int i, int j) { x[i + 3 * j] = 0; });

  // A launch is listed by its loops. Each thread gets a reducer of its own.
  // CHECK-NOT: RAJA::launch
  // CHECK: listing.cpp:[[@LINE+3]]:{{.*}} RAJA::loop<omp_for_exec> in tuned: seq, simd, omp, offload
  // CHECK: reduction:
  RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>(RAJA::LaunchParams(), [=](RAJA::LaunchContext context) {
    RAJA::loop<RAJA::LoopPolicy<RAJA::omp_for_exec>>(context, Range(0, 9), [&](int i) { sum += x[i]; });
  });
}

void copies_and_calls(double *x, const std::vector<double> &scratch, std::atomic<int> *ready,
                      const std::shared_ptr<double> &owned, double (*hook)(int)) {
  // CHECK: in copies_and_calls: seq, simd, omp, offload
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = scratch[i]; });
  // CHECK: in copies_and_calls: seq, simd, omp, offload
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = *owned; });
  // CHECK: in copies_and_calls: seq, simd, omp{{$}}
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = scratch.at(i); });
  // CHECK: in copies_and_calls: seq, simd, omp{{$}}
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = std::vector<double>(i + 1, x[i]).back(); });

  // CHECK: in copies_and_calls: seq, simd, omp{{$}}
  // CHECK-NEXT: it calls 'opaque(double)', with no visible body, so it is left as written unless
  // JSON: "condition": "it calls 'opaque(double)'
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { opaque(x[i]); });
  // CHECK: not tuned: it needs the threads that RAJA would use
  // CHECK-NEXT: refused at {{.*}}listing.cpp:[[@LINE+1]]:{{.*}} it calls 'rand', which has no visible body
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = std::rand(); });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} it makes an indirect call
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = hook(i); });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} 'omp_get_num_threads', which depends on the thread or its team
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = omp_get_num_threads(); });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} it may wait for another thread
  RAJA::forall<Parallel>(Range(0, 2), [=](int i) { ready[i] = 1; while (ready[1 - i] == 0) {} });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} it catches exceptions
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { try { x[i] = scratch.at(i); } catch (...) { opaque(0); } });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}}listing.cpp:[[@LINE+1]]:{{.*}} may carry something from one iteration to the next
  RAJA::forall<Parallel>(Range(0, 9), [own = scratch](int i) mutable { own[i] = 1; });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} as each thread copies its body, it changes a global
  RAJA::forall<Parallel>(Range(0, 9), [=, own = Ticket()](int i) { x[i] = own.number; });

  const Sum sum(0);
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}}listing.cpp:[[@LINE+1]]:{{.*}} it reads a reducer
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = sum.get(); });
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}}listing.cpp:[[@LINE+1]]:{{.*}} copies a RAJA reducer
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { const Sum copy = sum; copy += x[i]; });
  const std::vector<Sum> sums(3, sum);
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} not a plain member of the body
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { sums[i % 3] += x[i]; });
}

void left_as_written(double *x, const Set &set) {
  const auto clear = [=](int i) { x[i] = 0; };
  // CHECK: listing.cpp:[[@LINE+2]]:3: RAJA::forall<seq_exec> in left_as_written: not tuned: seq_exec does not promise
  // JSON: "policy": "seq_exec",{{[[:space:]]+}}"call": "RAJA::forall",{{[[:space:]]+}}"name": "",{{[[:space:]]+}}"not_tuned": "seq_exec does
  RAJA::forall<RAJA::seq_exec>(Range(0, 9), clear);
  // CHECK-NEXT: RAJA::forall<simd_exec> in left_as_written: not tuned: simd_exec does not promise
  RAJA::forall<RAJA::simd_exec>(Range(0, 9), clear);
  // CHECK-NEXT: RAJA::forall<omp_for_exec> in left_as_written: not tuned
  // CHECK-NEXT: refused at {{.*}} the parallel region around it is not one that Apollo can see
  RAJA::forall<RAJA::omp_for_exec>(Range(0, 9), [=](int i) { x[i] = 0; });
  // CHECK-NEXT: RAJA::forall<ExecPolicy<seq_exec, seq_exec>> {{.*}} not tuned: seq_exec
  RAJA::forall<RAJA::ExecPolicy<RAJA::seq_segit, RAJA::seq_exec>>(set, clear);

  const RAJA::ReduceSum<RAJA::omp_reduce_ordered, double> ordered(0);
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} a reducer with the policy omp_reduce_ordered
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { ordered += x[i]; });
  const RAJA::ReduceSum<RAJA::seq_reduce, double> unlocked(0);
  // CHECK-NEXT: not tuned
  // CHECK-NEXT: refused at {{.*}} a reducer with the policy seq_reduce
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { unlocked += x[i]; });

  // CHECK-NEXT: not tuned: it needs the threads that RAJA would use
  // CHECK-NEXT: refused at {{.*}} 'omp_get_thread_num', which depends on the thread
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[omp_get_thread_num()] += i; });
  static thread_local int calls = 0;
  // CHECK-NEXT: not tuned: it needs the threads that RAJA would use
  // CHECK-NEXT: refused at {{.*}} each thread's own
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[i] = ++calls; });

  // CHECK-NEXT: not tuned: it has a race
  // CHECK-NEXT: refused at {{.*}}listing.cpp:[[@LINE+1]]:{{.*}} they store to the same place
  RAJA::forall<Parallel>(Range(0, 9), [=](int i) { x[0] += i; });
  const Sum sum(0);
  // CHECK-NEXT: not tuned: it has a race
  // CHECK-NEXT: refused at {{.*}} capture the reducer by value
  RAJA::forall<Parallel>(Range(0, 9), [=, shared = &sum](int i) { *shared += x[i]; });
  // CHECK-NEXT: forall<auto_exec> in left_as_written: seq{{$}}
  // CHECK: refused at {{.*}} use one of Apollo's reducers
  apollo::forall<apollo::auto_exec>(0, 9, [=](int i) { sum += x[i]; });

  // CHECK-NEXT: listing.cpp:[[@LINE+1]]:3: RAJA::kernel in left_as_written: not tuned: no policy of it promises
  RAJA::kernel<RAJA::KernelPolicy<For<1, RAJA::seq_exec, For<0, RAJA::seq_exec, RAJA::statement::Lambda<0>>>>>(
      RAJA::make_tuple(Range(0, 3), Range(0, 3)), [=](int i, int j) { x[i + 3 * j] = 0; });
  // CHECK-NEXT: RAJA::launch in left_as_written: not tuned
  RAJA::launch<RAJA::LaunchPolicy<RAJA::seq_launch_t>>(RAJA::LaunchParams(), [](RAJA::LaunchContext) {});
  // CHECK-NEXT: RAJA::sort in left_as_written: not tuned
  RAJA::sort<RAJA::seq_exec>(RAJA::make_span(x, 9));
  // CHECK-NOT: RAJA
}
