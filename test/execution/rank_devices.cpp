// The ranks on a node spread over its four devices, and only rank 0 reports.
// The program knows nothing of MPI: the launchers' variables tell.
// RUN: %{apollo} -O1 %s -o %t
// DEFINE: %{run} = %{strict} LIBOMPTARGET_INFO=1
// DEFINE: %{on} = 2>&1 | FileCheck %s --implicit-check-not=apollo: \
// DEFINE:   --implicit-check-not='OpenMP kernel'

// RUN: %{run} %t %{on} -DDEVICE=0
// RUN: %{run} OMPI_COMM_WORLD_LOCAL_RANK=1 %t %{on} -DDEVICE=1
// RUN: %{run} MV2_COMM_WORLD_LOCAL_RANK=2 %t %{on} -DDEVICE=2
// RUN: %{run} MPI_LOCALRANKID=3 %t %{on} -DDEVICE=3
// RUN: %{run} PALS_LOCAL_RANKID=5 %t %{on} -DDEVICE=1
// RUN: %{run} JSM_NAMESPACE_LOCAL_RANK=6 %t %{on} -DDEVICE=2
// RUN: %{run} SLURM_LOCALID=7 %t %{on} -DDEVICE=3

// The innermost launcher counts, and nonsense does not.
// RUN: %{run} SLURM_LOCALID=0 FLUX_TASK_LOCAL_ID=1 %t %{on} -DDEVICE=1
// RUN: %{run} SLURM_LOCALID=1 OMPI_COMM_WORLD_LOCAL_RANK=0 %t %{on} -DDEVICE=0
// RUN: %{run} SLURM_LOCALID=-1 MPI_LOCALRANKID=2x %t %{on} -DDEVICE=0

// The user's choice stands, even of device 0.
// RUN: %{run} SLURM_LOCALID=2 OMP_DEFAULT_DEVICE=0 %t %{on} -DDEVICE=0
// RUN: %{run} SLURM_LOCALID=2 OMP_DEFAULT_DEVICE=3 %t %{on} -DDEVICE=3
// RUN: %{run} SLURM_LOCALID=2 %t 0 %{on} -DDEVICE=0
// RUN: %{run} SLURM_LOCALID=2 %t 1 %{on} -DDEVICE=1
// CHECK-COUNT-3: device [[DEVICE]] info: Entering OpenMP kernel
// CHECK: results 3 0
// CHECK: strict-device: launches=3 to=160000 from=160000

// Once the application has data on a device, all kernels go there and stay.
// RUN: %{run} SLURM_LOCALID=2 %t map %{on} --check-prefix=MAPPED
// MAPPED: device 2 info: Entering OpenMP kernel
// MAPPED-COUNT-3: device 0 info: Entering OpenMP kernel
// MAPPED: results 3 2
// MAPPED: strict-device: launches=4

// DEFINE: %{third} = %{strict} SLURM_PROCID=3 SLURM_LOCALID=0
// RUN: %{third} APOLLO_REPORT=1 %t 2>&1 | not grep apollo:
// RUN: %{third} APOLLO_REPORT=all %t 2>&1 | grep 'profile of .*, on rank 3$'
// RUN: %{third} APOLLO_REPORT=1 PMI_RANK=0 MPI_LOCALRANKID=0 %t 2>&1 | grep 'on rank 0$'
#include <apollo/apollo.hpp>

#include <omp.h>

#include <cstdio>
#include <string>
#include <vector>
using namespace apollo;

constexpr int size = 20000;

void count(double *x) {
  forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] += 1; });
}

int main(int argc, char **argv) {
  const std::string task = argc > 1 ? argv[1] : "";
  if (task == "0" || task == "1")
    omp_set_default_device(std::stoi(task));
  ResidentArray<double> kept(size);
  std::vector<double> own(size);
  double *y = own.data();

  count(kept.data());
  if (task == "map") {
#pragma omp target data map(tofrom : y[ : size])
    {
      count(kept.data());
      forall<auto_exec>(0, size, [=](int i) { y[i] += 2; });
    }
  } else {
    count(kept.data());
  }
  count(kept.data());
  kept.to_host();
  std::fprintf(stderr, "results %g %g\n", kept[size - 1], y[size - 1]);
}
