// Vector lanes keep the order of one iteration's strided accesses.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t
// RUN: env APOLLO_VARIANT=simd-avx2 %t | FileCheck %s
// RUN: %{apollo} --apollo-offload=none -Os %s -o %t
// RUN: env APOLLO_VARIANT=simd %t | FileCheck %s
// CHECK-COUNT-3: {{^}}0 wrong
#include <apollo/apollo.hpp>

#include <cstdio>
#include <numeric>
#include <vector>
using namespace apollo;

constexpr long n = 1000;

template <class Policy>
[[gnu::noinline]] double sweep(double *out, const double *in, double *seen,
                               const long *none) {
  forall<Policy>(0, n, [=](long i) {
    out[2 * i] = in[2 * i] + 1;
    out[(2 * i) + 1] = in[2 * i] * in[(2 * i) + 1];
  });
  forall<Policy>(0, n, [=](long i) {
    const double before = out[2 * i];
    out[2 * i] = 1;
    seen[i] = before + out[(2 * i) + none[i]];
    out[(2 * i) + 1] += 2;
  });
  const ReduceSum<double> sum(0);
  forall<Policy>(0, n, [=](long i) {
    const double first = in[2 * i];
    out[(2 * i) + 1] *= 3;
    sum += first + in[(2 * i) + 1];
  });
  return sum;
}

template <class Policy> std::vector<double> results() {
  std::vector<double> data(3 * n);
  std::iota(data.begin(), data.end(), 0);
  const std::vector<long> none(n);
  const double sum =
      sweep<Policy>(data.data(), data.data(), &data[2 * n], none.data());
  data.push_back(sum);
  return data;
}

int main() {
  const std::vector<double> right = results<cpu_serial_exec>();
  for (const auto &got : {results<simd_exec>(), results<cpu_parallel_exec>(),
                          results<auto_exec>()})
    std::printf("%d wrong\n",
                std::inner_product(got.begin(), got.end(), right.begin(), 0,
                                   std::plus(), std::not_equal_to()));
}
