// Every host variant gives the same bits, at any thread count.
// RUN: %{apollo} --apollo-offload=none -O2 -Wno-psabi %s -o %t
// RUN: env APOLLO_VARIANT=seq OMP_NUM_THREADS=1 %t > %t.seq
// RUN: FileCheck %s < %t.seq
// DEFINE: %{same} = OMP_WAIT_POLICY=passive %t | diff %t.seq -
// RUN: env APOLLO_VARIANT=simd %{same}
// RUN: env APOLLO_VARIANT=simd-avx2 %{same}
// RUN: env APOLLO_VARIANT=omp-avx512 OMP_NUM_THREADS=2 %{same}
// RUN: env APOLLO_VARIANT=omp-guided OMP_NUM_THREADS=3 %{same}
// RUN: env APOLLO_VARIANT=omp-avx2-dynamic-chunk7 OMP_NUM_THREADS=7 %{same}
// RUN: env APOLLO_VARIANT=omp-seq OMP_NUM_THREADS=3 %{same}
// RUN: env OMP_NUM_THREADS=4 %{same}
// CHECK-NOT: wrong
// CHECK: vectors: 70
#include <apollo/apollo.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string_view>
#include <vector>
using namespace apollo;
using Sum = ReduceSum<double>;

static void show(const char *name, double got, long double exact) {
  std::printf("%s: %a%s\n", name, got,
              std::abs(got - exact) <= 1e-13 * std::abs(exact) ? "" : " wrong");
}

static void show(const char *name, const std::vector<double> &values) {
  std::printf("%s: %zx\n", name,
              std::hash<std::string_view>()(
                  {reinterpret_cast<const char *>(values.data()),
                   values.size() * sizeof(double)}));
}

static void in_tiles(const double *x, int size, long double exact) {
  const Sum line(0), fixed(0), box(0);
  const ReduceMin<float> zero(1);
  forall<auto_exec>(0, size, [=](int i) {
    line += x[i];
    zero.min(x[i] > 7 ? 0.0F : -0.0F);
  });
  forall<cpu_parallel_exec>(0, size, [&](int i) { fixed += x[i]; });
  forall<auto_exec>(0, size / 3, 0, 3,
                    [=](int i, int j) { box += x[(j * (size / 3)) + i]; });
  show("line", line, exact);
  show("fixed", fixed, exact);
  show("box", box, exact);
  show("zero", zero, 0);
}

static void in_blocks(const double *x, int size, long double exact) {
  const Sum unseen(0), nested(0);
  const std::function<void(int)> add = [&](int i) { unseen += x[i]; };
  forall<auto_exec>(0, size, [&](int i) { add(i); });
  forall<auto_exec>(0, 3, [&](int j) {
    forall<cpu_parallel_exec>(j * size / 3, (j + 1) * size / 3,
                              [&](int i) { nested += x[i]; });
  });
  const std::vector<Sum> bins{Sum(0), Sum(0)};
  forall<auto_exec>(0, size, [&](int i) { bins[i % 2] += x[i]; });
  show("unseen", unseen, exact);
  show("nested", nested, exact);
  show("bins", bins[0] + bins[1], exact);

  // Each iteration reads back a reducer that only it uses.
  std::vector<Sum> own(3);
  std::array<double, 3> read{};
  forall<auto_exec>(0, 3, [&](int j) {
    own[j] += 5;
    own[j].reset(0);
    const Sum local(0);
    for (int i = j * size / 3; i < (j + 1) * size / 3; ++i) {
      own[j] += x[i];
      local += x[i];
    }
    read[j] = own[j] + local;
  });
  show("own", read[0] + read[1] + read[2], 2 * exact);
}

using Four = double __attribute__((vector_size(32)));
[[gnu::noinline]] Four flux(double r) { return Four{r, 2 * r, 3 * r, 4 * r}; }

static void arithmetic(const double *x, int size) {
  std::vector<double> y(size);
  forall<auto_exec>(0, size, [&](int i) { y[i] = std::pow(x[i], 0.5); });
  show("root", y);
  forall<auto_exec>(0, size, [&](int i) {
    constexpr double g[9] = {.1, .23, .37, .41, .53, .67, .71, .83, .97};
    double total = 0;
    for (int k = 0; k < 9; ++k)
      for (int j = 0; j < 9; ++j)
        total += (g[k] * g[j] - g[(k + j) % 9]) / (x[i] + k + j);
    y[i] = total;
  });
  show("quadrature", y);
  forall<auto_exec>(0, size, [&](int i) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (int j = 0; j < 60 + (i % 9); ++j)
      total += x[i + j] * x[j];
    y[i] = total;
  });
  show("inner lanes", y);
  forall<auto_exec>(0, size, [&](int i) {
    const Four f = flux(i);
    y[i] = f[0] + f[1] + f[2] + f[3];
  });
  std::printf("vectors: %g\n", y[7]);
}

int main() {
  std::vector<double> x(300000);
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = 7 + (6.9 * std::sin(i));
  for (const int size : {3, 18, 258, 768, 3075, 16384 * 3, 300000}) {
    long double exact = 0;
    for (int i = 0; i < size; ++i)
      exact += x[i];
    in_tiles(x.data(), size, exact);
    in_blocks(x.data(), size, exact);
  }
  arithmetic(x.data(), 5003);
}
