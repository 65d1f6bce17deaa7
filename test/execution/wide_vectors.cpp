// Wider vectors keep the floating-point contraction of the user's flags.
// REQUIRES: x86
// DEFINE: %{assembly} = %{apollo} --apollo-offload=none -O2 -S %s -o -

// RUN: %{assembly} -DFUSABLE | FileCheck %s --check-prefix=AVX2 \
// RUN:   --implicit-check-not=vfmadd --implicit-check-not=zmm
// RUN: %{assembly} | FileCheck %s --check-prefixes=AVX2,AVX512
// RUN: %{assembly} -DFUSABLE -ffp-contract=off \
// RUN:   | FileCheck %s --check-prefixes=AVX2,AVX512 --implicit-check-not=vfmadd
// RUN: %{assembly} -DFUSABLE -march=haswell | FileCheck %s --check-prefix=FUSED
// AVX2-DAG: vmulpd {{.*}}ymm
// AVX512-DAG: vmulpd {{.*}}zmm
// FUSED-DAG: vfmadd{{.*}}ymm
// FUSED-DAG: vfmadd{{.*}}zmm

// RUN: %{apollo} --apollo-offload=none -O2 -DFUSABLE %s -o %t
// RUN: env APOLLO_VARIANT=seq %t > %t.seq
// RUN: env APOLLO_VARIANT=omp-avx512 %t | diff %t.seq -
#include <apollo/apollo.hpp>

#include <cstdio>
#include <vector>

[[gnu::noinline]] void scale(double *x, double factor, int size) {
#ifdef FUSABLE
  apollo::forall<apollo::auto_exec>(
      0, size, [=](int i) { x[i] = (factor * x[i]) - 1 / 3.; });
#else
  apollo::forall<apollo::auto_exec>(0, size, [=](int i) { x[i] *= factor; });
#endif
}

int main() {
  std::vector<double> x(500);
  for (int i = 0; i < 500; ++i)
    x[i] = 1. / (i + 3);
  scale(x.data(), 1.1, 500);
  for (const double value : x)
    std::printf("%a\n", value);
}
