// What the simd loops must not load early, nor store again.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t
// RUN: env APOLLO_VARIANT=simd-avx2 %t | FileCheck %s
// RUN: %{apollo} --apollo-offload=none -O0 %s -o %t
// RUN: env APOLLO_VARIANT=simd %t | FileCheck %s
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
      // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the guard is false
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

struct Wide {
  alignas(32) double lanes[4];
};

/// In a `Whole` it is less aligned than its type.
struct Part : virtual Wide {
  [[gnu::noinline]] void scale(double *x) {
    forall<auto_exec>(0, n, [this, x](int i) {
      x[i] = (x[i] * factors[0]) + factors[1];
      if (x[i] < 0)
        x[i] = floor;
    });
  }
  double padding = 0, factors[2] = {2, 1}, floor = 0;
};
struct First {
  virtual ~First() = default;
};
struct Whole : First, Part {};

union Either {
  const Wide *wide;
  const double *plain;
};

[[gnu::noinline]] void through_a_union(double *x, Either either) {
  forall<auto_exec>(0, n, [=](int i) {
    x[i] = (x[i] * either.plain[2]) + either.plain[3];
    if (x[i] < 0)
      x[i] = either.plain[0];
  });
}

struct Cursor {
  const Record *const *at = nullptr;
};

[[gnu::noinline]] void set_by_the_loop(double *x, Cursor &cursor, Cursor *alias,
                                       const Record *const *records) {
  forall<cpu_serial_exec>(0, 1, [&cursor, x, alias, records](int i) {
    alias->at = records + i;
    x[i] = (*cursor.at)->extra;
    if (i != 0)
      x[i] = (*cursor.at)->scale;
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

  // CHECK-NEXT: 9 61 and 5
  x[0] = 4;
  Whole().scale(x.data());
  std::printf("%g ", x[0]);
  alignas(32) const double plain[] = {0, 0, 0, 6, 7};
  Either either{};
  either.plain = plain + 1;
  through_a_union(x.data(), either);
  std::printf("%g and ", x[0]);
  Cursor cursor;
  const Record record{1, 5}, *const records = &record;
  set_by_the_loop(x.data(), cursor, &cursor, &records);
  std::printf("%g\n", x[0]);
}
