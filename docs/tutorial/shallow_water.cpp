// A circular dam breaks in a square basin. This solves the shallow-water
// equations by first-order finite volumes, with Rusanov's flux and reflecting
// walls.
//
//   shallow_water [CELLS_PER_SIDE]
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

using apollo::auto_exec;
using apollo::forall;

namespace {

constexpr double gravity = 9.81;
constexpr double end_time = 1;
constexpr double courant_number = 0.4;

/// The depth of the water, and its momentum in x and in y.
struct State {
  double h, hu, hv;
};

/// A basin of 1 m by 1 m. Cells 1 to n are water, and 0 and n + 1 are ghosts.
struct Grid {
  explicit Grid(long n)
      : n(n), row(n + 2), dx(1.0 / static_cast<double>(n)), h(row * row),
        hu(row * row), hv(row * row) {}

  State at(long cell) const { return {h[cell], hu[cell], hv[cell]}; }
  void set(long cell, State q) {
    h[cell] = q.h;
    hu[cell] = q.hu;
    hv[cell] = q.hv;
  }

  long n, row;
  double dx;
  std::vector<double> h, hu, hv;
};

State transposed(State q) { return {q.h, q.hv, q.hu}; }

double wave_speed_x(State q) {
  return std::abs(q.hu / q.h) + std::sqrt(gravity * q.h);
}

State physical_flux_x(State q) {
  const double u = q.hu / q.h;
  return {q.hu, (q.hu * u) + (0.5 * gravity * q.h * q.h), q.hv * u};
}

State flux_x(State left, State right) {
  const State f = physical_flux_x(left), g = physical_flux_x(right);
  const double speed = std::max(wave_speed_x(left), wave_speed_x(right));
  return {0.5 * (f.h + g.h - speed * (right.h - left.h)),
          0.5 * (f.hu + g.hu - speed * (right.hu - left.hu)),
          0.5 * (f.hv + g.hv - speed * (right.hv - left.hv))};
}

State flux_y(State below, State above) {
  return transposed(flux_x(transposed(below), transposed(above)));
}

void fill(Grid &grid) {
  forall<auto_exec>(1, grid.n + 1, 1, grid.n + 1, [&](long i, long j) {
    const double x = ((static_cast<double>(i) - 0.5) * grid.dx) - 0.5;
    const double y = ((static_cast<double>(j) - 0.5) * grid.dx) - 0.5;
    grid.h[(j * grid.row) + i] = (x * x) + (y * y) < 0.04 ? 0.2 : 0.1;
  });
}

void reflect(Grid &grid) {
  const long n = grid.n, row = grid.row;
  forall<auto_exec>(1, n + 1, [&](long k) {
    const State west = grid.at((k * row) + 1), east = grid.at((k * row) + n);
    const State south = grid.at(row + k), north = grid.at((n * row) + k);
    grid.set(k * row, {west.h, -west.hu, west.hv});
    grid.set((k * row) + n + 1, {east.h, -east.hu, east.hv});
    grid.set(k, {south.h, south.hu, -south.hv});
    grid.set(((n + 1) * row) + k, {north.h, north.hu, -north.hv});
  });
}

double time_step(const Grid &grid) {
  apollo::ReduceMax<double> fastest(0);
  forall<auto_exec>(1, grid.n + 1, 1, grid.n + 1, [&](long i, long j) {
    const State q = grid.at((j * grid.row) + i);
    fastest.max(std::max(wave_speed_x(q), wave_speed_x(transposed(q))));
  });
  return courant_number * grid.dx / fastest.get();
}

void advance(const Grid &old, Grid &next, double dt) {
  const double ratio = dt / old.dx;
  forall<auto_exec>(1, old.n + 1, 1, old.n + 1, [&](long i, long j) {
    const long cell = (j * old.row) + i;
    const State q = old.at(cell);
    const State west = flux_x(old.at(cell - 1), q);
    const State east = flux_x(q, old.at(cell + 1));
    const State south = flux_y(old.at(cell - old.row), q);
    const State north = flux_y(q, old.at(cell + old.row));
    next.set(cell,
             {q.h - (ratio * (east.h - west.h + north.h - south.h)),
              q.hu - (ratio * (east.hu - west.hu + north.hu - south.hu)),
              q.hv - (ratio * (east.hv - west.hv + north.hv - south.hv))});
  });
}

double volume(const Grid &grid) {
  apollo::ReduceSum<double> depth(0);
  forall<auto_exec>(1, grid.n + 1, 1, grid.n + 1, [&](long i, long j) {
    depth += grid.h[(j * grid.row) + i];
  });
  return depth.get() * grid.dx * grid.dx;
}

} // namespace

int main(int argc, char **argv) {
  const long n = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 200;
  if (n < 1) {
    std::fprintf(stderr, "usage: shallow_water [CELLS_PER_SIDE]\n");
    return 2;
  }

  Grid grid(n), next(n);
  fill(grid);
  const double initial_volume = volume(grid);
  int steps = 0;
  for (double left = end_time; left > 0; ++steps) {
    reflect(grid);
    const double dt = std::min(time_step(grid), left);
    advance(grid, next, dt);
    std::swap(grid, next);
    left -= dt;
  }

  const double final_volume = volume(grid);
  std::printf("%d steps, volume %.17g, depth in the corner %.17g\n", steps,
              final_volume, grid.h[grid.row + 1]);
  // The walls let no water out.
  return std::abs(final_volume - initial_volume) < 1e-12 ? 0 : 1;
}
