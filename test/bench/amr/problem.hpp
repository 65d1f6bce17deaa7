// The test problems: their initial states and boundaries. The domain has a
// corner at the origin and a width of 1, and its cells are square.
#pragma once

#include "box.hpp"
#include "state.hpp"

namespace amr {

enum class ProblemKind : std::uint8_t { sod, sedov, noh };

constexpr const char *problem_names[] = {"sod", "sedov", "noh"};

constexpr Primitive sod_left{1, 0, 0, 1}, sod_right{0.125, 0, 0, 0.1};
constexpr double sod_diaphragm = 0.5;

/// Of the whole line blast, of which the domain holds a quarter.
constexpr double sedov_energy = 1;

/// Stands for zero, ahead of the infinitely strong shocks of Sedov and Noh.
constexpr double cold_pressure = 1e-6;

struct Problem {
  ProblemKind kind;
  IdealGas gas;
  /// The blast's energy starts in a Gaussian of this radius.
  double blast_radius;

  /// Gas flows in there. All other sides are walls.
  bool is_open(Side side) const {
    return kind == ProblemKind::noh && side.is_upper;
  }

  /// Noh's flow ahead of the shock: cold gas that falls towards the origin.
  Primitive inflow(double x, double y, double time) const {
    const double radius = std::sqrt(x * x + y * y);
    return {1 + time / radius, -x / radius, -y / radius, cold_pressure};
  }

  Conserved initial_state(Index cell, double width) const {
    const double x = (cell.x + 0.5) * width, y = (cell.y + 0.5) * width;
    if (kind == ProblemKind::noh)
      return gas.conserved(inflow(x, y, 0));
    if (kind == ProblemKind::sedov) {
      Conserved state = gas.conserved({1, 0, 0, cold_pressure});
      state.energy += sedov_energy * blast_share(cell.x, width) *
                      blast_share(cell.y, width) / (width * width);
      return state;
    }
    const double left = std::clamp(sod_diaphragm / width - cell.x, 0.0, 1.0);
    return left * gas.conserved(sod_left) +
           (1 - left) * gas.conserved(sod_right);
  }

  /// An exact integral, so every level starts with the same energy.
  double blast_share(int index, double width) const {
    const double scale = width / blast_radius;
    return 0.5 * (std::erf((index + 1) * scale) - std::erf(index * scale));
  }
};

} // namespace amr
