// A loop that is left as written fetches only the Resident data that it touches.
// So `big` comes back once, and `small` in each step.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 36
// MAX-FROM: 190000
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Parallel = RAJA::omp_parallel_for_exec;
using Serial = RAJA::seq_exec;
using Range = RAJA::TypedRangeSegment<int>;
using namespace RAJA::statement;

constexpr int few = 100;

int main() {
  auto bigs = filled(N, 1);
  auto smalls = filled(few, 2);
  double *big = bigs.data();
  double *small = smalls.data();
  const Resident kept_big(big, N);
  const Resident kept_small(small, few);
  const auto on_device = [=] {
    RAJA::forall<Parallel>(Range(0, N), [=](int i) {
      big[i] += 1;
      if (i < few)
        small[i] = static_cast<int>(small[i] + big[i]) % 1000;
    });
  };

  for (int step = 0; step < 4; ++step) {
    on_device();
    RAJA::forall<Serial>(Range(1, few),
                         [=](int i) { small[i] += small[i - 1]; });
    on_device();
    const RAJA::ReduceSum<RAJA::seq_reduce, double> sum(0);
    RAJA::forall<RAJA::simd_exec>(Range(0, few), [=](int i) { small[i] += i; });
    RAJA::forall<Serial>(Range(0, few), [=](int i) { sum += small[i]; });
    std::printf("%.1f\n", sum.get());
    on_device();
    RAJA::kernel<RAJA::KernelPolicy<For<0, Serial, For<1, Serial, Lambda<0>>>>>(
        RAJA::make_tuple(Range(0, 10), Range(1, 10)),
        [=](int i, int j) { small[(i * 10) + j] += small[(i * 10) + j - 1]; });
    on_device();
    RAJA::launch<RAJA::LaunchPolicy<RAJA::seq_launch_t>>(
        RAJA::LaunchParams(),
        [=](RAJA::LaunchContext /*context*/) { small[0] = small[7]; });
    on_device();
    // Its chunks keep it as written.
    RAJA::forall<RAJA::omp_parallel_for_static_exec<10>>(
        Range(0, few), [=](int i) { small[i / 10 * 10] += 1; });
    on_device();
    RAJA::sort<Serial>(RAJA::make_span(small, few));
    on_device();
    RAJA::inclusive_scan_inplace<Parallel>(RAJA::make_span(small + 10, 50));
    on_device();
    // The inner loop's data is the kernel's.
    RAJA::forall<Parallel>(Range(0, N / 10), [=](int row) {
      RAJA::forall<Serial>(Range(0, 10),
                           [=](int k) { big[(row * 10) + k] += k; });
    });
  }
  kept_big.to_host();
  kept_small.to_host();
  print("big", bigs);
  print("small", smalls);
}
