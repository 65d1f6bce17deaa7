// A process has a context only on the GPUs that it uses.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 %s -o program && %{retarget} program
// DEFINE: %{four} = %{emulated} EMULATED_GPUS=90,90,90,90
// RUN: %{four} ./program 2>&1 | FileCheck %s -DOPEN=0
// RUN: %{four} OMPI_COMM_WORLD_LOCAL_RANK=6 ./program 2>&1 | FileCheck %s -DOPEN=2
// RUN: %{four} OMP_DEFAULT_DEVICE=3 ./program 2>&1 | FileCheck %s -DOPEN=3
// RUN: %{four} ./program 1 2>&1 | FileCheck %s -DOPEN=1
// RUN: %{four} ./program 3 1 3 2>&1 | FileCheck %s -DOPEN='1 3'
//
// A GPU that the image does not fit has no device number.
// RUN: %{emulated} EMULATED_GPUS=80,90,70,90 ./program 1 2>&1 | FileCheck %s -DOPEN=3
// CHECK-NOT: apollo:
// CHECK: right, open: [[OPEN]]{{$}}
// CHECK: emulated-gpu: launches={{[1-3]}} to=
#include "case.hpp"

#include <dlfcn.h>
#include <omp.h>

#include <algorithm>
#include <cstdlib>

int main(int argc, char **argv) {
  std::vector<int> x(500);
  Resident keep(x.data(), x.size());
  const int launches = std::max(argc - 1, 1);
  for (int launch = 0; launch < launches; ++launch) {
    if (argc > 1)
      omp_set_default_device(std::atoi(argv[launch + 1]));
    forall<gpu_parallel_exec>(0, 500, [&](int i) { x[i] += i; });
  }
  keep.to_host();

  void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
  const auto state_of = reinterpret_cast<int (*)(int, unsigned *, int *)>(
      dlsym(driver, "cuDevicePrimaryCtxGetState"));
  const auto get_context =
      reinterpret_cast<int (*)(void **)>(dlsym(driver, "cuCtxGetCurrent"));
  // The application's own CUDA code must find its choice of GPU as it left it.
  void *context = nullptr;
  get_context(&context);
  std::printf("%s, open:", x[499] == 499 * launches && context == nullptr
                               ? "right"
                               : "wrong");
  for (int gpu = 0; gpu < 4; ++gpu) {
    unsigned flags = 0;
    int is_open = 0;
    state_of(gpu, &flags, &is_open);
    if (is_open != 0)
      std::printf(" %d", gpu);
  }
  std::puts("");
  std::fflush(stdout);
}
