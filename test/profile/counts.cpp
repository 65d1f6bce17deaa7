// Settled launches stay inline under a profile, and still each is counted.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t
// RUN: %{launches} env APOLLO_VARIANT=simd %t 2>&1 | FileCheck %s --check-prefix=FORCED
// FORCED: step 0 1300010 0 0
// RUN: env APOLLO_REPORT=1 OMP_WAIT_POLICY=passive %t 2>&1 | FileCheck %s
// CHECK-DAG: step {{.*}} 1,300,010 {{seq|simd}}
// CHECK-DAG: few launches reached the runtime
#include <apollo/apollo.hpp>

#include <dlfcn.h>

#include <atomic>
#include <cstdio>
#include <thread>

std::atomic<int> calls_of_runtime{0};

void apollo::detail::launch_tuned(Kernel &kernel, Routes &routes,
                                  const Segment &segment, void *body) {
  static auto *const next = reinterpret_cast<decltype(&launch_tuned)>([] {
    Dl_info own{};
    dladdr(reinterpret_cast<void *>(&launch_tuned), &own);
    return dlsym(RTLD_NEXT, own.dli_sname);
  }());
  ++calls_of_runtime;
  next(kernel, routes, segment, body);
}

void step(int launches) {
  int values[16] = {};
  int *x = values;
  for (int k = 0; k < launches; ++k)
    apollo::forall<apollo::auto_exec>(0, k % 2 == 0 ? 4 : 16,
                                      [=](int i) { x[i] += 1; });
}

struct AtExit {
  ~AtExit() { step(10); }
} const at_exit;

int main() {
  step(1000000);
  // Their routes end with them.
  for (int i = 0; i < 3; ++i)
    std::thread(step, 100000).join();
  if (calls_of_runtime < 130000)
    std::puts("few launches reached the runtime");
}
