// Directives in headers, templates, members, lambdas and macros. Lines, columns
// and the names of the user's lambdas stay as they are.
// RUN: %{openmp-case} %s
// EVERY-VARIANT
// LAUNCHES: 11
#include "Inputs/loops.hpp"
#include "Inputs/values.hpp"

#include <cassert>
#include <source_location>

namespace {

void print_place(std::source_location at = std::source_location::current()) {
  std::printf("%u:%u\n", at.line(), at.column());
}

} // namespace

int main() {
  auto x = filled(n, 1);
  PARALLEL
  for (int i = 0; i < n; ++i) {
    assert(x[i] > 0);
#ifdef _OPENMP
    x[i] += __LINE__;
#else
    x[i] = 0;
#endif
  }
  print_place();
  if (x[0] > 0)
    FOR_EACH(i, n) x[i] += __LINE__;
  else
    return 1;
  // clang-format off
  print_place(); FOR_EACH(j, n / 2) { x[j] += j; } print_place();
  double sum = 0;
  SUM_TWICE(sum, n,
            x[k] * 2); print_place();
  // clang-format on
  std::printf("%g\n", sum);

  for_all(n, [&](int i) { x[i] -= 1; });
  for_all(n, [p = x.data()](int i) { p[i] *= 2; });
  const auto add = [&x](auto term) {
#pragma omp parallel for
    for (int i = 0; i < n; ++i)
      x[i] += term;
  };
  add(1), add(2.0);
  print("x", x);

  Field<float> floats{filled<float>(n, 2)};
  Field<long> longs{filled<long>(n, 3)};
  floats.scale(2), longs.scale(3);
  print("floats", floats.cells), print("longs", longs.cells);
  print_place();
}
