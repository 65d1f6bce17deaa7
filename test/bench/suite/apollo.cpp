// The kernels as Apollo loops: one text for every policy, with no maps.
#include "form.hpp"
#include "formulas.hpp"

#include <apollo/apollo.hpp>

using namespace apollo;

namespace suite {
namespace {

template <class Policy> void copy(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = a[i]; });
}

template <class Policy> void triad(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = a[i] + scale * b[i]; });
}

template <class Policy> void daxpy(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] += scale * a[i]; });
}

template <class Policy> void gruneisen(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = gruneisen_pressure(a[i], b[i]); });
}

template <class Policy> void pressure(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x, *y = p.y;
  forall<Policy>(0, n, [=](int i) {
    const Pair state = gas_state(a[i], b[i]);
    x[i] = state.first;
    y[i] = state.second;
  });
}

template <class Policy> void energy(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b, *c = p.c, *d = p.d;
  double *x = p.x;
  forall<Policy>(
      0, n, [=](int i) { x[i] = updated_energy(a[i], b[i], c[i] - 1, d[i]); });
}

template <class Policy> void quadratic(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b, *c = p.c;
  double *x = p.x, *y = p.y;
  forall<Policy>(0, n, [=](int i) {
    const Pair roots = real_roots(a[i], b[i], c[i]);
    x[i] = roots.first;
    y[i] = roots.second;
  });
}

template <class Policy> void hll_flux(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x, *y = p.y;
  forall<Policy>(0, n, [=](int i) {
    const Pair flux = face_flux(a, b, i);
    x[i] = flux.first;
    y[i] = flux.second;
  });
}

template <class Policy> void diffusion_1d(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) {
    x[i] = a[i + 1] + scale * (a[i] - 2 * a[i + 1] + a[i + 2]);
  });
}

template <class Policy> void fir(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = filtered(a, b, i); });
}

template <class Policy> void jacobi_2d(Problem &p) {
  const int width = p.width, height = p.height;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
  forall<Policy>(0, width, 0, height, [=](int i, int j) {
    x[j * width + i] = relaxed(a, b, i, j, width);
  });
}

template <class Policy> void laplace_3d(Problem &p) {
  const int n = p.n, side = p.side;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = laplacian(a, i, side); });
}

template <class Policy> void hex_volume(Problem &p) {
  const int n = p.n, side = p.side;
  const double *a = p.a, *b = p.b, *c = p.c;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = element_volume(a, b, c, i, side); });
}

template <class Policy> void edge_gather(Problem &p) {
  const int n = p.n;
  const int *nearby = p.nearby;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = a[nearby[i]] - a[i]; });
}

template <class Policy> void random_gather(Problem &p) {
  const int n = p.n;
  const int *anywhere = p.anywhere;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = a[anywhere[i]]; });
}

template <class Policy> void scatter(Problem &p) {
  const int n = p.n;
  const int *nearby = p.nearby;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { atomic_add(&x[nearby[i]], a[i]); });
}

template <class Policy> void spmv(Problem &p) {
  const int n = p.n;
  const int *row_start = p.row_start, *column = p.column;
  const double *entry = p.entry, *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) {
    double sum = 0;
    for (int k = row_start[i]; k < row_start[i + 1]; ++k)
      sum += entry[k] * a[column[k]];
    x[i] = sum;
  });
}

template <class Policy> void dot(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  const ReduceSum<double> sum(0);
  forall<Policy>(0, n, [=](int i) { sum += a[i] * b[i]; });
  p.reduced = sum.get();
}

template <class Policy> void courant(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b, *c = p.c;
  const ReduceMinLoc<double, int> first(1e300);
  forall<Policy>(
      0, n, [=](int i) { first.minloc(crossing_time(a[i], b[i], c[i]), i); });
  p.reduced = first.get();
  p.location = first.get_loc();
}

template <class Policy> void quadrature(Problem &p) {
  const int n = p.n;
  const double step = 1.0 / n;
  const ReduceSum<double> sum(0);
  forall<Policy>(0, n, [=](int i) { sum += strip_area(i, step); });
  p.reduced = sum.get();
}

template <class Policy> void planck(Problem &p) {
  const int n = p.n;
  const double *a = p.a, *b = p.b;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) { x[i] = radiance(a[i], b[i]); });
}

template <class Policy> void morton(Problem &p) {
  const int n = p.n;
  const int *nearby = p.nearby, *anywhere = p.anywhere;
  unsigned *code = p.code;
  forall<Policy>(0, n,
                 [=](int i) { code[i] = morton_code(nearby[i], anywhere[i]); });
}

template <class Policy> void chebyshev(Problem &p) {
  const int n = p.n;
  const double *a = p.a;
  double *x = p.x;
  forall<Policy>(0, n, [=](int i) {
    x[i] = chebyshev_polynomial(degree_at(i, n), a[i] - 1);
  });
}

template <class Policy> Loops loops() {
#define SUITE_POLICY_LOOP(name, arrays) {#name, name<Policy>},
  return {SUITE_KERNELS(SUITE_POLICY_LOOP)};
}

} // namespace

Loops apollo_tuned_loops() { return loops<auto_exec>(); }
Loops apollo_serial_loops() { return loops<cpu_serial_exec>(); }
Loops apollo_threads_loops() { return loops<cpu_parallel_exec>(); }
#ifdef SUITE_OFFLOAD
Loops apollo_gpu_loops() { return loops<gpu_parallel_exec>(); }
#endif

} // namespace suite
