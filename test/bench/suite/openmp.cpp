// The kernels in OpenMP, on the host's threads.
#include "earliest.hpp"
#include "form.hpp"
#include "formulas.hpp"

namespace suite {
namespace {

void copy(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = a[i];
}

void triad(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = a[i] + scale * b[i];
}

void daxpy(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] += scale * a[i];
}

void gruneisen(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = gruneisen_pressure(a[i], b[i]);
}

void pressure(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x, *y = p.y;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const Pair state = gas_state(a[i], b[i]);
    x[i] = state.first;
    y[i] = state.second;
  }
}

void energy(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b, *c = p.c, *d = p.d;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = updated_energy(a[i], b[i], c[i] - 1, d[i]);
}

void quadratic(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b, *c = p.c;
  double *x = p.x, *y = p.y;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const Pair roots = real_roots(a[i], b[i], c[i]);
    x[i] = roots.first;
    y[i] = roots.second;
  }
}

void hll_flux(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x, *y = p.y;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    const Pair flux = face_flux(a, b, i);
    x[i] = flux.first;
    y[i] = flux.second;
  }
}

void diffusion_1d(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = a[i + 1] + scale * (a[i] - 2 * a[i + 1] + a[i + 2]);
}

void fir(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = filtered(a, b, i);
}

void jacobi_2d(Problem &p) {
  const int width = p.width, height = p.height;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
#pragma omp parallel for
  for (int j = 0; j < height; ++j)
    for (int i = 0; i < width; ++i)
      x[j * width + i] = relaxed(a, b, i, j, width);
}

void laplace_3d(Problem &p) {
  const int n = p.n, side = p.side;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = laplacian(a, i, side);
}

void hex_volume(Problem &p) {
  const int n = p.n, side = p.side;
  const double *a = p.a, *b = p.b, *c = p.c;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = element_volume(a, b, c, i, side);
}

void edge_gather(Problem &p) {
  const int n = p.n;
  const int *nearby = p.nearby;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = a[nearby[i]] - a[i];
}

void random_gather(Problem &p) {
  const int n = p.n;
  const int *anywhere = p.anywhere;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = a[anywhere[i]];
}

void scatter(Problem &p) {
  const int n = p.n;
  const int *nearby = p.nearby;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
#pragma omp atomic
    x[nearby[i]] += a[i];
  }
}

void spmv(Problem &p) {
  const int n = p.n;
  const int *row_start = p.row_start, *column = p.column;
  const double *entry = p.entry, *a = p.a;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i) {
    double sum = 0;
    for (int k = row_start[i]; k < row_start[i + 1]; ++k)
      sum += entry[k] * a[column[k]];
    x[i] = sum;
  }
}

void dot(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += a[i] * b[i];
  p.reduced = sum;
}

void courant(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b, *c = p.c;
  Earliest first;
#pragma omp parallel for reduction(earliest : first)
  for (int i = 0; i < n; ++i) {
    const double time = crossing_time(a[i], b[i], c[i]);
    if (time < first.time)
      first = {time, i};
  }
  p.reduced = first.time;
  p.location = first.zone;
}

void quadrature(Problem &p) {
  const int n = p.n;
  const double step = 1.0 / n;
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 0; i < n; ++i)
    sum += strip_area(i, step);
  p.reduced = sum;
}

void planck(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
#pragma omp parallel for
  for (int i = 0; i < n; ++i)
    x[i] = radiance(a[i], b[i]);
}

void morton(Problem &p) {
  const int n = p.n;
  const int *nearby = p.nearby, *anywhere = p.anywhere;
  unsigned *code = p.code;
  // The stores might alias an int bound, and Clang would not vectorise.
#pragma omp parallel for
  for (long i = 0; i < n; ++i)
    code[i] = morton_code(nearby[i], anywhere[i]);
}

void chebyshev(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
#pragma omp parallel for schedule(dynamic, 256)
  for (int i = 0; i < n; ++i)
    x[i] = chebyshev_polynomial(degree_at(i, n), a[i] - 1);
}

} // namespace

Loops openmp_loops() { return {SUITE_KERNELS(SUITE_LOOP)}; }

} // namespace suite
