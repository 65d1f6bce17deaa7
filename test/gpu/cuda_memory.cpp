// Memory from CUDA's own allocator passes through as it is, and draws a tuned
// kernel to its GPU, whatever that had settled on.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 %s -o program && %{retarget} program
// DEFINE: %{run} = %{emulated} EMULATED_GPUS=90,90 ./program
// RUN: env APOLLO_VARIANT=seq %{run} 2>&1 | FileCheck %s --implicit-check-not=apollo:
// RUN: %{run} 2>&1 | FileCheck %s --implicit-check-not=apollo:
// CHECK-DAG: results 1000 8 9
// CHECK-DAG: emulated-gpu: launches=3 to=
#include <apollo/apollo.hpp>

#include <dlfcn.h>

#include <cstdio>
#include <vector>
using namespace apollo;

constexpr int size = 100;
constexpr std::size_t bytes = size * sizeof(int);

template <class... Arguments> void call(const char *name, Arguments... given) {
  void *function = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name);
  if (reinterpret_cast<int (*)(Arguments...)>(function)(given...) != 0)
    std::printf("apollo: %s failed\n", name);
}

void add_one(int *x) {
  forall<auto_exec>(0, size, [=](int i) { x[i] += 1; });
}

int main() {
  std::vector<int> ordinary(size), values(size, 7);
  for (int step = 0; step < 1000; ++step)
    add_one(ordinary.data());

  void *context = nullptr, *stream = nullptr;
  int *x = nullptr;
  call("cuDevicePrimaryCtxRetain", &context, 1);
  call("cuCtxSetCurrent", context);
  call("cuStreamCreate", &stream, 0);
  call("cuMemAlloc_v2", &x, bytes);
  // Nothing waits for this copy.
  call("cuMemcpyHtoDAsync_v2", x, values.data(), bytes, stream);
  add_one(x);
  int *from_one = x - 1, *out = values.data();
  forall<auto_exec>(1, 2, [=](int i) { from_one[i] += 1; });
  forall<gpu_parallel_exec>(0, size, [=](int i) { out[i] = x[size - 1 - i]; });
  call("cuMemFree_v2", x);
  std::printf("results %d %d %d\n", ordinary[0], values[0], values.back());
}
