// What the simd loops must not load early, nor store again.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t
// RUN: env APOLLO_VARIANT=simd-avx2 %t | FileCheck %s
// RUN: %{apollo} --apollo-offload=none -O3 -fno-strict-aliasing %s -o %t
// RUN: env APOLLO_VARIANT=simd-avx2 %t | FileCheck %s
#include <apollo/apollo.hpp>

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <vector>
using namespace apollo;

constexpr int n = 100;

struct Options {
  std::vector<double> weights;
};

struct Record {
  double scale;
  double extra;
};

[[gnu::noinline]] void after_own_store(double *x, const double &pivot, int at,
                                       double *seen) {
  forall<auto_exec>(0, n, [&](int i) {
    x[i] = 2 * i;
    if (i == at)
      seen[i] = pivot;
  });
}

[[gnu::noinline]] void behind_guards(double *x, const Options *options,
                                     const Record *record) {
  forall<auto_exec>(0, n, [=](int i) {
    x[i] *= record->scale;
    if (x[i] < 0)
      x[i] = options->weights[i] + record->extra;
  });
}

[[gnu::noinline]] void clamp(double *x, double *alias, double *only_read) {
  forall<auto_exec>(0, n, [=](int i) {
    x[i] = i;
    alias[i] = -i;
    if (only_read[i] > i)
      only_read[i] = 0;
    if (i % 3 == 0)
      x[i] = 7;
  });
}

int main() {
  std::vector<double> x(n), seen(n);
  // CHECK: pivot 82
  after_own_store(x.data(), x[41], 41, seen.data());
  std::printf("pivot %g\n", seen[41]);

  // A short record, which ends where memory does.
  const long page = sysconf(_SC_PAGESIZE);
  auto *end = static_cast<double *>(mmap(nullptr, 2 * page, PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
              (page / sizeof(double));
  end[-1] = 3;
  mprotect(end, page, PROT_NONE);
  mprotect(end - (page / sizeof(double)), page, PROT_READ);
  // CHECK-NEXT: scaled 594
  behind_guards(x.data(), nullptr, reinterpret_cast<Record *>(end - 1));
  std::printf("scaled %g\n", x[n - 1]);

  // CHECK-NEXT: clamped 7 -10 -11 7
  clamp(x.data(), x.data(), end - n);
  std::printf("clamped %g %g %g %g\n", x[9], x[10], x[11], x[12]);
}
