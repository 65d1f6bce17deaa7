// What the non-trivial kernels must give, each by another route than
// formulas.hpp takes, in extended precision. Only its constants are shared.
#include "formulas.hpp"
#include "kernels.hpp"

#include <algorithm>
#include <array>

namespace suite {
namespace expected {
namespace {

using Real = long double;

/// From the Hugoniot, in terms of the strain.
void gruneisen(Problem &p) {
  const Real modulus = solid::sound_speed * solid::sound_speed;
  for (int i = 0; i < p.n; ++i) {
    const Real strain = 1 - 1 / Real(p.a[i]);
    const Real hugoniot =
        modulus * strain / std::pow(1 - solid::slope * strain, 2);
    p.x[i] = strain > 0
                 ? hugoniot + solid::gamma * (p.b[i] - hugoniot * strain / 2)
                 : modulus * strain * p.a[i] + solid::gamma * p.b[i];
  }
}

/// From the enthalpy, with the floor put on the energy.
void pressure(Problem &p) {
  const Real gamma = gas::gamma;
  for (int i = 0; i < p.n; ++i) {
    const Real density = p.a[i];
    const Real energy =
        std::max<Real>(p.b[i], (gas::least_pressure + gamma * gas::stiffness) /
                                   ((gamma - 1) * density));
    const Real enthalpy = gamma * (energy - gas::stiffness / density);
    const bool is_void = density < gas::void_density;
    p.x[i] = is_void ? 0 : density * (enthalpy - energy);
    p.y[i] = is_void ? 0 : std::sqrt((gamma - 1) * enthalpy);
  }
}

/// Iterates on the first law.
void energy(Problem &p) {
  const Real gamma = gas::gamma;
  for (int i = 0; i < p.n; ++i) {
    const Real before = p.b[i], jump = p.c[i] - 1;
    const Real old_volume = 1 / Real(p.a[i]);
    const Real new_volume = old_volume * (1 + gas::dt * jump);
    const Real closing = std::max<Real>(-jump, 0);
    const Real viscosity = (gas::quadratic_viscosity * closing * closing +
                            gas::linear_viscosity * closing *
                                std::sqrt(gamma * (gamma - 1) * before)) /
                           old_volume;
    Real after = before;
    for (int sweep = 0; sweep < 10; ++sweep) {
      const Real mean_pressure =
          (gamma - 1) * (before / old_volume + after / new_volume) / 2;
      after = before + gas::dt * p.d[i] -
              (mean_pressure + viscosity) * (new_volume - old_volume);
    }
    p.x[i] = std::max<Real>(after, gas::least_energy);
  }
}

/// Completes the square for one root, and divides the product by it.
void quadratic(Problem &p) {
  for (int i = 0; i < p.n; ++i) {
    const Real mean = -Real(p.b[i]) / p.a[i], product = Real(p.c[i]) / p.a[i];
    const bool is_real = mean * mean >= product;
    const Real lesser = is_real ? mean - std::sqrt(mean * mean - product) : 0;
    p.x[i] = is_real ? product / lesser : 0;
    p.y[i] = lesser;
  }
}

/// From the jump condition between the left state and the fan's mean.
void hll_flux(Problem &p) {
  for (int i = 0; i < p.n; ++i) {
    Real state[2][2], flux[2][2], slow = 0, fast = 0;
    for (const int cell : {0, 1}) {
      const Real h = p.a[i + cell], u = 4 * Real(p.b[i + cell]) - 4;
      state[cell][0] = h;
      state[cell][1] = flux[cell][0] = h * u;
      flux[cell][1] = h * u * u + h * h / 2;
      slow = std::min(slow, u - std::sqrt(h));
      fast = std::max(fast, u + std::sqrt(h));
    }
    for (const int k : {0, 1}) {
      const Real mean =
          (fast * state[1][k] - slow * state[0][k] + flux[0][k] - flux[1][k]) /
          (fast - slow);
      (k == 0 ? p.x : p.y)[i] = flux[0][k] + slow * (mean - state[0][k]);
    }
  }
}

/// From the fluxes through the two faces.
void diffusion_1d(Problem &p) {
  const auto flux = [&](int i) { return scale * Real(p.a[i] - p.a[i + 1]); };
  for (int i = 0; i < p.n; ++i)
    p.x[i] = p.a[i + 1] + flux(i) - flux(i + 1);
}

/// Adds shifted copies of the signal.
void fir(Problem &p) {
  std::fill_n(p.x, p.n, 0);
  for (int shift = fir_taps - 1; shift >= 0; --shift)
    for (int i = 0; i < p.n; ++i)
      p.x[i] += p.b[shift] * p.a[shift + i];
}

/// Corrects each cell by its residual.
void jacobi_2d(Problem &p) {
  for (int cell = 0; cell < p.n - p.n % p.width; ++cell) {
    const double *u = p.a + cell + 2 * (cell / p.width) + p.width + 3;
    Real residual = scale * p.b[cell];
    for (const int stride : {1, p.width + 2})
      residual += (u[stride] - u[0]) + (u[-stride] - u[0]);
    p.x[cell] = u[0] + residual / 4;
  }
}

/// Adds the second differences along the axes.
void laplace_3d(Problem &p) {
  for (int i = 0; i < p.n; ++i) {
    const double *u = p.a + p.side * p.side + i;
    Real sum = 0;
    for (const int stride : {1, p.side, p.side * p.side})
      sum += (u[stride] - u[0]) - (u[0] - u[-stride]);
    p.x[i] = sum;
  }
}

/// Of element `i`'s trilinear map, at a point of the unit cube.
Real jacobian(const Problem &p, int i, const std::array<Real, 3> &point) {
  const std::array<const double *, 3> moves{p.a, p.b, p.c};
  Real m[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int corner = 0; corner < 8; ++corner) {
    const std::array<int, 3> at{corner % 2, corner / 2 % 2, corner / 4};
    const int node = i + at[0] + at[1] * p.side + at[2] * p.side * p.side;
    for (int axis = 0; axis < 3; ++axis) {
      Real slope = at[axis] != 0 ? 1 : -1;
      for (const int other : {(axis + 1) % 3, (axis + 2) % 3})
        slope *= at[other] != 0 ? point[other] : 1 - point[other];
      for (int part = 0; part < 3; ++part)
        m[part][axis] += slope * scale * moves[part][node];
    }
  }
  Real determinant = 0;
  for (int k = 0; k < 3; ++k)
    determinant += m[0][k] * (m[1][(k + 1) % 3] * m[2][(k + 2) % 3] -
                              m[1][(k + 2) % 3] * m[2][(k + 1) % 3]);
  return determinant;
}

/// Integrates the Jacobian by Gauss's two-point rule, which is exact for it.
void hex_volume(Problem &p) {
  const Real offset = std::sqrt(Real(1) / 12);
  const std::array<Real, 2> points{0.5L - offset, 0.5L + offset};
  for (int i = 0; i < p.n; ++i) {
    Real sum = 0;
    for (const Real u : points)
      for (const Real v : points)
        for (const Real w : points)
          sum += jacobian(p, i, {u, v, w});
    p.x[i] = sum / 8;
  }
}

/// Each destination looks for its sources.
void scatter(Problem &p) {
  for (int to = 0; to < p.length; ++to)
    for (int i = std::max(to - reach, 0); i <= to && i < p.n; ++i)
      if (p.nearby[i] == to)
        p.x[to] += p.a[i];
}

/// Goes through the entries once, from the last.
void spmv(Problem &p) {
  std::fill_n(p.x, p.n, 0);
  for (int k = p.nonzeros - 1, row = p.n - 1; k >= 0; --k) {
    while (k < p.row_start[row])
      --row;
    p.x[row] += p.entry[k] * p.a[p.column[k]];
  }
}

/// By the polarisation identity.
void dot(Problem &p) {
  Real sum = 0;
  for (int i = 0; i < p.n; ++i) {
    const Real a = p.a[i], b = p.b[i];
    sum += (a + b) * (a + b) - (a - b) * (a - b);
  }
  p.reduced = sum / 4;
}

/// From the greatest rate of either wave.
void courant(Problem &p) {
  std::vector<Real> rates(p.n);
  for (int i = 0; i < p.n; ++i) {
    const Real u = 4 * Real(p.c[i]) - 4;
    rates[i] = std::max(p.b[i] + u, p.b[i] - u) / p.a[i];
  }
  const auto greatest = std::max_element(rates.begin(), rates.end());
  p.reduced = 1 / *greatest;
  p.location = static_cast<int>(greatest - rates.begin());
}

/// By the Euler-Maclaurin formula, once its next term, n^-6 / 520, is lost.
void quadrature(Problem &p) {
  const Real n = p.n;
  Real sum = 0;
  if (p.n >= 64)
    sum = std::acos(Real(-1)) + 1 / (12 * n * n);
  else
    for (int odd = 1; odd < 2 * p.n; odd += 2)
      sum += 16 * n / (4 * n * n + odd * odd);
  p.reduced = sum;
}

void planck(Problem &p) {
  for (int i = 0; i < p.n; ++i) {
    const Real frequency = p.a[i];
    const Real occupancy = (1 / std::tanh(frequency / p.b[i] / 2) - 1) / 2;
    p.x[i] = std::pow(frequency, 3) * occupancy;
  }
}

/// Bit by bit.
void morton(Problem &p) {
  for (int i = 0; i < p.n; ++i) {
    p.code[i] = 0;
    for (int bit = 15; bit >= 0; --bit)
      p.code[i] = 4 * p.code[i] + 2 * (p.anywhere[i] >> bit & 1) +
                  (p.nearby[i] >> bit & 1);
  }
}

void chebyshev(Problem &p) {
  for (int i = 0; i < p.n; ++i) {
    const long long position = 64LL * i / p.n;
    const long long degree = 1 + position * position / 80;
    p.x[i] = std::cos(degree * std::acos(Real(p.a[i]) - 1));
  }
}

Loops loops() {
  return {{"gruneisen", gruneisen},
          {"pressure", pressure},
          {"energy", energy},
          {"quadratic", quadratic},
          {"hll_flux", hll_flux},
          {"diffusion_1d", diffusion_1d},
          {"fir", fir},
          {"jacobi_2d", jacobi_2d},
          {"laplace_3d", laplace_3d},
          {"hex_volume", hex_volume},
          {"scatter", scatter},
          {"spmv", spmv},
          {"dot", dot},
          {"courant", courant},
          {"quadrature", quadrature},
          {"planck", planck},
          {"morton", morton},
          {"chebyshev", chebyshev}};
}

} // namespace
} // namespace expected

Loops expected_loops() { return expected::loops(); }

} // namespace suite
