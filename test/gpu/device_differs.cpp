// A kernel whose code differs on the GPU is refused where it does, however that comes about.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{reference} %s -o serial && ./serial > wanted
// DEFINE: %{flags} = %s -Xarch_device -DON_DEVICE -o program
// RUN: not %{sm_90} -DPOLICY=gpu_parallel_exec %{flags} 2>&1 \
// RUN:   | FileCheck %s -DSAYS='error: cannot offload this loop' --implicit-check-not=error:
// RUN: for level in -O0 -O2; do %{for-emulator} $level -Wl,--gc-sections %{flags} 2>&1 \
// RUN:   | FileCheck %s -DSAYS='remark: this loop stays on the host' --implicit-check-not=remark: && \
// RUN:   %{retarget} program && \
// RUN:   %{emulated} APOLLO_VARIANT=offload ./program 2> errors | diff - wanted && \
// RUN:   FileCheck %s --check-prefix=RUNS < errors || exit 1; done
// RUNS-NOT: apollo:
// RUNS: emulated-gpu: launches=1 to=
#include "case.hpp"

#include <algorithm>
#include <array>

#ifndef POLICY
#define POLICY auto_exec
#endif

#ifdef __CUDA_ARCH__
#define SHIFT 1
constexpr int stride = 2;
using Element = float;
enum Side : std::uint8_t { left = 1 };
#else
#define SHIFT 0
constexpr int stride = 1;
using Element = double;
enum Side : std::uint8_t { left };
#endif

struct Cell {
#ifdef __NVPTX__
  double scratch;
#endif
  double mass;
};

struct Low {
  int low = 1;
};
struct High {
  int high = 2;
};
#ifdef __NVPTX__
struct Both : High, Low {};
struct Flags {
  unsigned bits : 4;
};
enum class Sign : unsigned char {};
#else
struct Both : Low, High {};
struct Flags {
  unsigned bits : 8;
};
enum class Sign : signed char {};
#endif

int neighbour(int i) { return i; }
#ifdef _OPENMP
#pragma omp begin declare variant match(device = {arch(nvptx64)})
int neighbour(int i) { return i + 1; }
#pragma omp end declare variant
#endif

struct Key {
  double value;
};

bool operator<(const Key &one, const Key &other) {
#ifdef ON_DEVICE
  return one.value > other.value;
#else
  return one.value < other.value;
#endif
}

int main() {
  const int n = 500;
  auto xs = filled(2 * n, 1), ys = filled(n, 2);
  double *x = xs.data(), *y = ys.data();
  int ahead = n;
  static_cast<void>(ahead);
  forall<POLICY>(0, n, [=](int i) {
#ifdef __NVPTX__
    // CHECK: differs.cpp:[[@LINE+1]]:5: [[SAYS]]: the device sees other code here than the host does
    y[i] += x[i + ahead];
#else
    y[i] += x[i];
#endif
  });
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [=](int i) { y[i] += x[i + SHIFT]; });
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [=](int i) { y[i] += x[i * stride]; });
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [=](int i) { y[i] += x[i + left]; });
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [=](int i) { y[i] += static_cast<Element>(x[i] / 3); });
  const std::vector<Cell> cells(n);
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [&](int i) { y[i] += cells[i].mass; });
  const std::vector<Both> both(n);
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [&](int i) { y[i] += both[i].low; });
  const std::vector<Flags> flags(n, Flags{15});
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [&](int i) { y[i] += flags[i].bits; });
  // CHECK: differs.cpp:[[@LINE+2]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(
      0, n, [=](int i) { y[i] += static_cast<int>(static_cast<Sign>(i)); });
  const std::array<int, 2> pair{3, 4};
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [=](int i) { y[i] += std::get<SHIFT>(pair); });
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n, [=](int i) { y[i] += x[neighbour(i)]; });
  // CHECK: differs.cpp:{{7.}}:3: [[SAYS]]: the device sees other code
  forall<POLICY>(0, n,
                 [=](int i) { y[i] += std::min(Key{x[i]}, Key{50}).value; });
#ifndef __NVPTX__
  // CHECK: differs.cpp:[[@LINE+1]]:{{[0-9]+}}: [[SAYS]]: the device does not see this loop
  forall<POLICY>(0, n, [=](int i) { y[i] += 1; });
#endif
  // What differs elsewhere in the file is no cause.
  forall<POLICY>(0, n, [=](int i) { y[i] *= 2; });
  print("y", ys);
}
