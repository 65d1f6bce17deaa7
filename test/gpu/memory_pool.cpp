// Buffers are kept between launches, within a bound, and not while memory is short.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 %s -o program && %{retarget} program
// RUN: %{emulated} EMULATED_GPU_MEMORY=64000000 ./program 2>&1 | FileCheck %s
// CHECK-NOT: apollo:
// CHECK: sizes that come and go: {{[1-4]}} allocations
// CHECK: after a large launch: {{[0-3]}} MB kept
// CHECK: an array that needs it all: 0 MB kept
// CHECK: beside a full GPU: 0 MB kept
// CHECK: emulated-gpu: launches=43 to=
#include "case.hpp"
#include "emulated_gpu/machine.hpp"

#include <dlfcn.h>

#include <chrono>
#include <thread>

template <class Function> Function *from_driver(const char *name) {
  return reinterpret_cast<Function *>(
      dlsym(dlopen("libcuda.so.1", RTLD_LAZY), name));
}

void touch(char *x, int size) {
  forall<gpu_parallel_exec>(0, 2, [=](int i) { x[i * (size - 1)] += 1; });
}

void report(const char *when, std::size_t in_use) {
  std::size_t free = 0, total = 0;
  from_driver<int(std::size_t *, std::size_t *)>("cuMemGetInfo_v2")(&free,
                                                                    &total);
  std::fprintf(stderr, "%s: %zu MB kept\n", when,
               (total - free - in_use) / 1000000);
}

int main() {
  void *context = nullptr;
  from_driver<int(void **, int)>("cuDevicePrimaryCtxRetain")(&context, 0);
  from_driver<int(void *)>("cuCtxSetCurrent")(context);
  std::vector<char> x(63000000);

  for (int launch = 0; launch < 40; ++launch)
    touch(x.data(), 1200000 + launch % 7 * 100000);
  std::fprintf(stderr, "sizes that come and go: %lu allocations\n",
               from_driver<emulated_gpu::Counts *()>("emulated_gpu_counts")()
                       ->allocations -
                   1);
  touch(x.data(), 20000000);
  report("after a large launch", 0);
  {
    const Resident keep(x.data(), x.size());
    touch(x.data(), 100);
    report("an array that needs it all", x.size());
  }

  void *own = nullptr;
  from_driver<int(void **, std::size_t)>("cuMemAlloc_v2")(&own, 58000000);
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  touch(x.data(), 1200000);
  report("beside a full GPU", 58000000);
}
