// The state of an ideal gas in two dimensions, in both of its forms.
#pragma once

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace amr {

/// Amounts in a unit of area, or their fluxes.
struct Conserved {
  double mass, momentum_x, momentum_y, energy;
};

struct Primitive {
  double density, velocity_x, velocity_y, pressure;
};

template <class T>
using IfState = std::enable_if_t<
    std::is_same_v<T, Conserved> || std::is_same_v<T, Primitive>, T>;

template <class State, class Function>
State componentwise(State a, State b, Function f) {
  const auto [a0, a1, a2, a3] = a;
  const auto [b0, b1, b2, b3] = b;
  return {f(a0, b0), f(a1, b1), f(a2, b2), f(a3, b3)};
}

template <class State> IfState<State> operator+(State a, State b) {
  return componentwise(a, b, [](double x, double y) { return x + y; });
}

template <class State> IfState<State> operator-(State a, State b) {
  return componentwise(a, b, [](double x, double y) { return x - y; });
}

template <class State> IfState<State> operator*(double k, State a) {
  const auto [a0, a1, a2, a3] = a;
  return {k * a0, k * a1, k * a2, k * a3};
}

/// The same state with x and y exchanged.
template <class State> IfState<State> transposed(State a) {
  const auto [first, x, y, last] = a;
  return {first, y, x, last};
}

/// The change across a cell, under the monotonised central limiter.
template <class State>
IfState<State> limited_slope(State below, State here, State above) {
  return componentwise(here - below, above - here, [](double a, double b) {
    const double most = 2 * std::max(std::min(a, b), 0.0);
    const double least = 2 * std::min(std::max(a, b), 0.0);
    return std::max(least, std::min(0.5 * (a + b), most));
  });
}

struct IdealGas {
  double gamma;

  /// In cold, fast gas the internal energy is lost in the truncation error of
  /// the kinetic. Only the pressure is floored, so energy is still conserved.
  Primitive primitive(Conserved u) const {
    const double least_pressure = 1e-10, volume = 1 / u.mass;
    const double vx = u.momentum_x * volume, vy = u.momentum_y * volume;
    const double kinetic = 0.5 * (u.momentum_x * vx + u.momentum_y * vy);
    return {u.mass, vx, vy,
            std::max((gamma - 1) * (u.energy - kinetic), least_pressure)};
  }

  Conserved conserved(Primitive w) const {
    const double mx = w.density * w.velocity_x, my = w.density * w.velocity_y;
    const double kinetic = 0.5 * (mx * w.velocity_x + my * w.velocity_y);
    return {w.density, mx, my, w.pressure / (gamma - 1) + kinetic};
  }

  double sound_speed(Primitive w) const {
    return std::sqrt(gamma * w.pressure / w.density);
  }
};

} // namespace amr
