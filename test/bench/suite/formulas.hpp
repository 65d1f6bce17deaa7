// The arithmetic of one iteration, for kernels that take more than a line.
#pragma once

#include "problem.hpp"

#include <cmath>

#ifdef __CUDACC__
#define SUITE_INLINE __host__ __device__ inline
#else
#define SUITE_INLINE inline
#endif

namespace suite {

constexpr double scale = 0.375;

/// A solid of reference density 1, with a linear Hugoniot.
namespace solid {
constexpr double sound_speed = 1.2, slope = 1.5, gamma = 2;
}

namespace gas {
constexpr double gamma = 1.4, stiffness = 0.15, least_pressure = 0.01,
                 void_density = 0.55, least_energy = 0.65,
                 linear_viscosity = 0.5, quadratic_viscosity = 2, dt = 0.1;
}

struct Pair {
  double first, second;
};

SUITE_INLINE double gruneisen_pressure(double density, double energy) {
  using namespace solid;
  const double mu = density - 1;
  double cold = sound_speed * sound_speed * mu;
  if (mu > 0) {
    const double shock = 1 - (slope - 1) * mu;
    cold *= (1 + (1 - solid::gamma / 2) * mu) / (shock * shock);
  }
  return cold + solid::gamma * energy;
}

/// The pressure and sound speed of a stiffened gas.
SUITE_INLINE Pair gas_state(double density, double energy) {
  using gas::gamma;
  if (density < gas::void_density)
    return {0, 0};
  double pressure = (gamma - 1) * density * energy - gamma * gas::stiffness;
  if (pressure < gas::least_pressure)
    pressure = gas::least_pressure;
  return {pressure, std::sqrt(gamma * (pressure + gas::stiffness) / density)};
}

/// An ideal gas's energy after a step of heating and time-centred work, with
/// artificial viscosity where the velocity `jump` compresses the zone.
SUITE_INLINE double updated_energy(double density, double energy, double jump,
                                   double heating) {
  using gas::dt, gas::gamma;
  const double volume = 1 / density, change = dt * jump * volume;
  const double pressure = (gamma - 1) * density * energy;
  double viscosity = 0;
  if (jump < 0) {
    const double sound_speed = std::sqrt(gamma * pressure * volume);
    viscosity =
        density * jump *
        (gas::quadratic_viscosity * jump - gas::linear_viscosity * sound_speed);
  }
  const double updated =
      (energy + dt * heating - (pressure / 2 + viscosity) * change) /
      (1 + (gamma - 1) / 2 * change / (volume + change));
  return updated < gas::least_energy ? gas::least_energy : updated;
}

/// Of a t^2 + 2 b t + c, the greater first. Zeros if they are not real.
SUITE_INLINE Pair real_roots(double a, double b, double c) {
  const double discriminant = b * b - a * c;
  if (discriminant < 0)
    return {0, 0};
  const double root = std::sqrt(discriminant);
  return {(root - b) / a, (-root - b) / a};
}

/// Spreads a field's values over sub- and supercritical flow in both directions.
SUITE_INLINE double velocity_of(double field) { return 4 * (field - 1); }

/// The HLL fluxes of mass and momentum between cells `i` and `i + 1` of shallow
/// water under unit gravity.
SUITE_INLINE Pair face_flux(const double *depth, const double *flow, int i) {
  const double hl = depth[i], ul = velocity_of(flow[i]), cl = std::sqrt(hl);
  const double hr = depth[i + 1], ur = velocity_of(flow[i + 1]),
               cr = std::sqrt(hr);
  const double slow = ul - cl < ur - cr ? ul - cl : ur - cr;
  const double fast = ul + cl > ur + cr ? ul + cl : ur + cr;
  const Pair left{hl * ul, hl * (ul * ul + hl / 2)};
  const Pair right{hr * ur, hr * (ur * ur + hr / 2)};
  if (slow >= 0)
    return left;
  if (fast <= 0)
    return right;
  const double spread = 1 / (fast - slow), both = slow * fast;
  return {spread * (fast * left.first - slow * right.first + both * (hr - hl)),
          spread * (fast * left.second - slow * right.second +
                    both * (right.first - left.first))};
}

SUITE_INLINE double filtered(const double *signal, const double *taps, int i) {
  double sum = 0;
  for (int k = 0; k < fir_taps; ++k)
    sum += taps[k] * signal[i + k];
  return sum;
}

/// At cell `(i, j)`. Only `u` has a ring of ghost cells.
SUITE_INLINE double relaxed(const double *u, const double *source, int i, int j,
                            int width) {
  const int pitch = width + 2, at = (j + 1) * pitch + i + 1;
  return 0.25 * (u[at - pitch] + u[at - 1] + u[at + 1] + u[at + pitch] +
                 scale * source[j * width + i]);
}

/// At cell `i` of a flattened grid that starts with a plane of ghost cells.
SUITE_INLINE double laplacian(const double *u, int i, int side) {
  const int plane = side * side, at = i + plane;
  return u[at - plane] + u[at - side] + u[at - 1] - 6 * u[at] + u[at + 1] +
         u[at + side] + u[at + plane];
}

struct Vector {
  double x, y, z;
};
SUITE_INLINE Vector operator+(Vector u, Vector v) {
  return {u.x + v.x, u.y + v.y, u.z + v.z};
}
SUITE_INLINE Vector operator-(Vector u, Vector v) {
  return {u.x - v.x, u.y - v.y, u.z - v.z};
}
SUITE_INLINE double triple_product(Vector u, Vector v, Vector w) {
  return u.x * (v.y * w.z - v.z * w.y) + u.y * (v.z * w.x - v.x * w.z) +
         u.z * (v.x * w.y - v.y * w.x);
}

/// Of the unit cube at node `i` of a flattened grid, once its nodes have moved
/// by `scale * (dx, dy, dz)`. Exact for a trilinear element.
SUITE_INLINE double element_volume(const double *dx, const double *dy,
                                   const double *dz, int i, int side) {
  const auto corner = [=](int x, int y, int z) {
    const int node = i + x + side * (y + side * z);
    return Vector{x + scale * dx[node], y + scale * dy[node],
                  z + scale * dz[node]};
  };
  const Vector low = corner(0, 0, 0), high = corner(1, 1, 1);
  const Vector up_x = corner(0, 1, 1) - low, down_x = high - corner(1, 0, 0);
  const Vector up_y = corner(1, 0, 1) - low, down_y = high - corner(0, 1, 0);
  const Vector up_z = corner(1, 1, 0) - low, down_z = high - corner(0, 0, 1);
  return (triple_product(down_x + up_x, down_y, up_z) +
          triple_product(up_x, down_y + up_y, down_z) +
          triple_product(down_x, up_y, down_z + up_z)) /
         12;
}

SUITE_INLINE double crossing_time(double length, double sound_speed,
                                  double flow) {
  return length / (sound_speed + std::fabs(velocity_of(flow)));
}

/// Strip `i` of the midpoint rule for pi, the integral of 4 / (1 + t^2).
SUITE_INLINE double strip_area(int i, double step) {
  const double t = (i + 0.5) * step;
  return 4 * step / (1 + t * t);
}

SUITE_INLINE double radiance(double frequency, double temperature) {
  return frequency * frequency * frequency /
         (std::exp(frequency / temperature) - 1);
}

/// Moves the low 16 bits to the even positions.
SUITE_INLINE unsigned spread_bits(unsigned bits) {
  bits &= 0xFFFFU;
  bits = (bits | bits << 8) & 0x00FF00FFU;
  bits = (bits | bits << 4) & 0x0F0F0F0FU;
  bits = (bits | bits << 2) & 0x33333333U;
  return (bits | bits << 1) & 0x55555555U;
}

SUITE_INLINE unsigned morton_code(int column, int row) {
  return spread_bits(column) | spread_bits(row) << 1;
}

/// Grows as the square of `i / n`: the upper half of a loop has most of its work.
SUITE_INLINE int degree_at(int i, int n) {
  const int position = static_cast<int>(64.0 * i / n);
  return 1 + position * position / 80;
}

SUITE_INLINE double chebyshev_polynomial(int degree, double t) {
  double previous = 1, current = t;
  for (int k = 1; k < degree; ++k) {
    const double next = 2 * t * current - previous;
    previous = current;
    current = next;
  }
  return current;
}

} // namespace suite
