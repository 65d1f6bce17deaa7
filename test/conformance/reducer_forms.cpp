// EVERY-VARIANT
// LAUNCHES: 5
#include "case.hpp"
#include <cmath>
#include <functional>

struct Statistics {
  ReduceSum<double> mass{0};
  ReduceMax<long> last{-1};
  double scale = 3;

  void add(const double *x) {
    forall<auto_exec>(0, N, [this, x](int i) {
      mass += scale * x[i];
      last.max(i);
    });
  }
};

static void contribute(ReduceSum<double> by_value, double term) {
  by_value += term;
}

template <class Policy> void with_policy(const double *x) {
  ReduceSum<double> sum(0);
  const ReduceSum<double> copy = sum;
  forall<Policy>(0, N,
                 [&, copy](int i) { contribute(i % 2 ? sum : copy, x[i]); });
  const std::function<void(int)> opaque = [=](int i) { sum += i; };
  forall<cpu_parallel_exec>(0, N, opaque);
  std::printf("%.1f\n", copy.get());
}

int main() {
  const auto values = filled(N, 1);
  auto sums = filled(N, 2);
  const double *x = values.data();
  with_policy<cpu_serial_exec>(x), with_policy<simd_exec>(x);
  with_policy<cpu_parallel_exec>(x), with_policy<auto_exec>(x);

  Statistics statistics;
  statistics.add(x);
  statistics.mass.reset(7);
  statistics.add(x);
  std::printf("%.1f %ld\n", statistics.mass.get(), statistics.last.get());

  ReduceMin<double> untouched(HUGE_VAL);
  ReduceSum<long> nested(0);
  const ReduceSum<int> *optional = nullptr;
  forall<auto_exec>(0, 200, [=](int row) {
    untouched.min(row % 2 ? HUGE_VAL : NAN);
    if (optional != nullptr)
      *optional += 1;
    forall<cpu_parallel_exec>(0, 100, [=](int k) { nested += row * k; });
  });
  std::printf("%g %ld\n", untouched.get(), nested.get());

  forall<auto_exec>(0, 200, [&](int row) {
    ReduceSum<double> own(1);
    forall<simd_exec>(0, 100, [&](int k) { own += x[100 * row + k]; });
    sums[row] = own.get();
  });
  print("sums", sums);

  // A serial loop adds in order, and may look at the sum so far.
  ReduceSum<float> in_order(1e8F);
  forall<cpu_serial_exec>(0, N, [=](int) { in_order += 1; });
  forall<cpu_serial_exec>(0, 3, [=](int) { in_order += in_order.get(); });
  std::printf("%.1f\n", in_order.get());
}
