// APOLLO_CHECK=results compares RAJA's reducers, and leaves their totals alone.
// RUN: %{apollo} %s -o %t %{raja}
// RUN: %{strict} APOLLO_CHECK=results OMP_NUM_THREADS=3 %t >%t.out 2>%t.err
// RUN: FileCheck %s <%t.out
// RUN: FileCheck %s --check-prefix=SUMMARY --implicit-check-not=checked: <%t.err
// RUN: FileCheck %s --check-prefix=DEVICE <%t.err
// RUN: not %{strict} APOLLO_CHECK=results %t fault 2>&1 | FileCheck %s --check-prefix=FAULT
#include <RAJA/RAJA.hpp>

#include <complex>
#include <cstdio>
#include <vector>

using Parallel = RAJA::omp_parallel_for_exec;
using Range = RAJA::TypedRangeSegment<int>;
template <class T> using Sum = RAJA::ReduceSum<RAJA::omp_reduce, T>;

// SUMMARY: apollo: checked the results of 3 launches of 2 of 3 kernels
// DEVICE: strict-device: launches={{[3-9]}}
int main(int count, char ** /*arguments*/) {
  constexpr int size = 1000;
  std::vector<int> storage(size + 1);
  int *x = storage.data();

  // CHECK: 19.970942 2000 -1 at 3, 5, 2
  const Sum<double> harmonic(5);
  const Sum<std::complex<double>> turns(0);
  const RAJA::ReduceMinLoc<RAJA::omp_reduce, float> lowest(9, -1);
  const RAJA::ReduceMax<RAJA::omp_reduce, double> unbeaten(5);
  for (int pass = 0; pass < 2; ++pass)
    RAJA::forall<Parallel>(Range(0, size), [=](int i) {
      harmonic += 1.0 / (i + 1);
      turns += std::complex<double>(0.1, 1);
      lowest.minloc(i == 3 ? -1 : 0, i);
      if (x[i] < 0)
        unbeaten.max(x[i]);
      x[i] += 1;
    });
  std::printf("%.6f %g %g at %ld, %g, %d\n", harmonic.get(), turns.get().imag(),
              static_cast<float>(lowest), static_cast<long>(lowest.getLoc()),
              unbeaten.get(), x[7]);

  // CHECK-NEXT: parameter 2010
  int total = 10;
  RAJA::forall<Parallel>(
      Range(0, size), RAJA::expt::Reduce<RAJA::operators::plus>(&total),
      [=](int i, RAJA::expt::ValOp<int, RAJA::operators::plus> &part) {
        part += x[i];
      });
  std::printf("parameter %d\n", total);

  // SUMMARY: not checked: {{.*}}results.cpp:[[@LINE+2]]:{{.*}}: each thread's copy of its body
  const std::vector<int> table(size, 3);
  RAJA::forall<Parallel>(Range(0, size), [=](int i) { x[i] = table[i]; });

  // FAULT: results.cpp:[[@LINE+4]]:{{.*}} differs from the serial loop in variant omp
  // FAULT-NEXT: in the reducer 'seen': 1002 in the serial loop, but 3000
  const Sum<int> seen(0);
  if (count > 1)
    RAJA::forall<Parallel>(Range(0, size), [=](int i) {
      seen += x[i];
      x[i + 1] = 1;
    });
}
