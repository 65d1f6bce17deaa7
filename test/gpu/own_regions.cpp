// The application's own target regions keep their meaning beside Apollo's kernels.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O0 %s -o program && %{retarget} program
// RUN: %{emulated} ./program 2>&1 | FileCheck %s --check-prefixes=CHECK,GPU -DCONTEXTS=1
// RUN: %{emulated} EMULATED_GPUS=90,90,90 ./program 2>&1 | FileCheck %s --check-prefixes=CHECK,GPU -DCONTEXTS=1
// RUN: %{emulated} EMULATED_GPUS=90,90,90 ./program 2 2>&1 | FileCheck %s --check-prefixes=CHECK,GPU -DCONTEXTS=2
//
// What Apollo keeps for its next launch is given back when the application needs it.
// RUN: %{emulated} EMULATED_GPU_MEMORY=40000000 ./program 0 39000000 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,GPU -DCONTEXTS=1
//
// If the GPU cannot be used there is no device, so they run on the host too.
// RUN: for failure in cuModuleLoadDataEx=200 cuDevicePrimaryCtxRetain=46; do \
// RUN:   %{emulated} EMULATED_GPU_FAIL=$failure ./program 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HOST || exit 1; done
// HOST: runs on host threads: no offload device is available: {{.*}}CUDA error
// CHECK: 36 48 allocated
// GPU: emulated-gpu: launches=2 {{.*}} contexts=[[CONTEXTS]]
// HOST: emulated-gpu: launches=0
//
// A helper of both is left as it is, in case threads of a region share its locals.
// RUN: %{sm_90} -O0 -S -emit-llvm --offload-device-only %s -o - | FileCheck %s --check-prefix=IR
// IR: define {{.*}} @_Z6tripled(
// IR-NOT: ret double
// IR: __kmpc_alloc_shared
#include "case.hpp"

#include <omp.h>

#include <cstdlib>

double triple(double value) {
  double terms[3] = {value, value, value};
  const double *term = terms;
  return term[0] + term[1] + term[2];
}

int main(int argc, char **argv) {
  if (argc > 1)
    omp_set_default_device(std::atoi(argv[1]));
  std::vector<double> xs(250000, 4);
  double *x = xs.data();
  forall<gpu_parallel_exec>(0, 250,
                            [=](int i) { x[i * 1000] = triple(x[i * 1000]); });

  const int device = omp_get_num_devices() > 0 ? omp_get_default_device()
                                               : omp_get_initial_device();
  void *memory = omp_target_alloc(argc > 2 ? std::atol(argv[2]) : 1, device);
  double sum = 0;
#pragma omp target teams distribute parallel for map(tofrom : x[0 : 2])        \
    reduction(+ : sum)
  for (int i = 0; i < 2; ++i)
    sum += x[i] = triple(x[i]);
  std::printf("%g %g %s\n", x[0], sum,
              memory != nullptr ? "allocated" : "full");
  std::fflush(stdout);
}
