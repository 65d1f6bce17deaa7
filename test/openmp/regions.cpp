// Parallel regions that hold only loops and set-up.
// RUN: %{openmp-case} %s
// EVERY-VARIANT
// LAUNCHES: 12
// RUN: %{list} | FileCheck %s --implicit-check-not='not tuned'
// CHECK: omp for in
#include "Inputs/values.hpp"

namespace {

void time_steps(std::vector<double> &now, std::vector<double> &next,
                int steps) {
  int i = 0;
  int step = -1;
  double t = 0;
  double change = 0;
#pragma omp parallel private(i, step, t) firstprivate(steps)                   \
    reduction(+ : change)
  {
    double *from = now.data();
    auto &to = next;
    const double half = steps / 6.0;
    for (step = 0; step < steps; ++step) {
#pragma omp for schedule(static) nowait
      for (i = 1; i < n; ++i) {
        t = from[i] - from[i - 1];
        to[i] = 2 * half * t;
        change += t;
      }
#pragma omp barrier
      if (step % 2 == 0)
#pragma omp for
        for (i = 0; i < n; ++i)
          from[i] = to[i] + step;
      else {
#pragma omp for simd nowait
        for (i = 0; i < n; ++i)
          from[i] = to[i] - step;
      }
#pragma omp barrier
    }
  }
  std::printf("%d %d %g %g\n", i, step, t, change);
}

void normalise(std::vector<double> &x) {
  double most = 0;
#pragma omp parallel num_threads(2)
  {
    constexpr int width = 4;
    double window[width];
#pragma omp for reduction(max : most)
    for (int i = 0; i < n; ++i)
      most = x[i] > most ? x[i] : most;
    const double shift = most + 1;
#pragma omp for
    for (int i = 0; i < n; i += width) {
      for (int k = 0; k < width; ++k)
        window[k] = x[i + k] - shift;
      for (int k = 0; k < width; ++k)
        x[i + k] = window[k] + window[0];
    }
  }
}

void with_scratch_space(std::vector<double> &x, int width) {
#pragma omp parallel
  {
    std::vector<double> work(width);
#pragma omp for
    for (int i = 0; i < n; ++i) {
      for (std::size_t k = 0; k < work.size(); ++k)
        work[k] = x[i] + static_cast<double>(k);
      x[i] = work[i % width];
    }
#pragma omp for
    for (int i = 0; i < n; ++i)
      x[i] += 1;
  }
}

/// Given one array twice, a loop needs its chunks in order.
void shift_in_chunks(double *to, const double *from) {
#pragma omp parallel
#pragma omp for schedule(static, n)
  for (int i = 0; i < n - 1; ++i)
    to[i + 1] = from[i] + 1;
}

} // namespace

int main() {
  auto x = filled(n, 1);
  auto y = filled(n, 2);
  time_steps(x, y, 4), print("steps", x);
  normalise(x), print("normalised", x);
  with_scratch_space(x, 7), print("scratch", x);
  shift_in_chunks(y.data(), x.data()), print("apart", y);
  shift_in_chunks(x.data(), x.data()), print("in place", x);
}
