// Totals that vector lanes keep agree with the serial loop at the edges too.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t
// DEFINE: %{run} = env OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive
// RUN: %{run} APOLLO_VARIANT=simd %t | FileCheck %s
// RUN: %{run} APOLLO_VARIANT=simd-avx2 %t | FileCheck %s
// RUN: %{run} APOLLO_VARIANT=omp-avx2-guided %t | FileCheck %s
// CHECK: 0 wrong of 2952
#include <apollo/apollo.hpp>

#include <cmath>
#include <cstdio>
#include <vector>
using namespace apollo;

static int wrong = 0, checked = 0;

static void expect(double got, double right) {
  ++checked;
  wrong += got != right && !(std::isnan(got) && std::isnan(right));
}

template <class Policy>
static std::vector<double> totals(const double *x, int n, double initial) {
  const ReduceMin<double> least(initial), least_odd(initial);
  const ReduceMax<float> most(static_cast<float>(initial));
  const ReduceMax<double> most_of_two(initial);
  const ReduceSum<double> sum(0);
  forall<Policy>(0, n, [=](int i) {
    least.min(x[i]);
    most.max(static_cast<float>(x[i]));
    most_of_two.max(x[i]);
    most_of_two.max(-2 * x[i]);
    if (i % 2 != 0)
      least_odd.min(x[i]);
    // Exact in any order.
    if (std::isfinite(x[i]))
      sum += 3 * std::sqrt(x[i] * x[i]);
  });
  const ReduceMinLoc<double, int> first(initial);
  forall<Policy>(0, n, [=](int i) { first.minloc(x[i], n - i); });
  const ReduceMax<double> in_box(initial);
  forall<Policy>(0, n / 3, 0, 3,
                 [=](int i, int j) { in_box.max(x[(j * (n / 3)) + i]); });
  return {
      least, least_odd, most, most_of_two, sum, first, 1.0 * first.get_loc(),
      in_box};
}

int main() {
  const double special[] = {NAN, HUGE_VAL, -HUGE_VAL, 5};
  for (const int n : {1, 2, 7, 16, 33, 257})
    for (const double initial : {special[0], special[1], special[2], 0.0, 2.0})
      for (const double odd_one : special)
        for (const int period : {1, 4, 31}) {
          std::vector<double> x(n);
          for (int i = 0; i < n; ++i)
            x[i] = i % period == 0 ? odd_one : (i * 37 % 23) - 11;
          const auto got = totals<auto_exec>(x.data(), n, initial);
          const auto right = totals<cpu_serial_exec>(x.data(), n, initial);
          for (std::size_t k = 0; k < got.size(); ++k)
            expect(got[k], right[k]);
          if (std::isnan(initial))
            expect(got[0], NAN);
        }
  std::printf("%d wrong of %d\n", wrong, checked);
}
