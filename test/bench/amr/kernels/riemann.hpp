// Approximate Riemann solvers, for a face whose normal is x.
#pragma once

#include "../state.hpp"

namespace amr {

inline Conserved euler_flux(Primitive w, Conserved u) {
  return {u.momentum_x, u.momentum_x * w.velocity_x + w.pressure,
          u.momentum_y * w.velocity_x, (u.energy + w.pressure) * w.velocity_x};
}

/// HLLC, which keeps contacts sharp. In a strong shock that lets a carbuncle
/// grow along the grid lines, so HLL takes its place there.
[[gnu::always_inline]] inline Conserved riemann_flux(IdealGas gas,
                                                     Primitive left,
                                                     Primitive right,
                                                     bool in_strong_shock) {
  const double c_left = gas.sound_speed(left), c_right = gas.sound_speed(right);
  const double s_left =
      std::min(left.velocity_x - c_left, right.velocity_x - c_right);
  const double s_right =
      std::max(left.velocity_x + c_left, right.velocity_x + c_right);

  const Conserved u_left = gas.conserved(left), u_right = gas.conserved(right);
  const Conserved f_left = euler_flux(left, u_left);
  const Conserved f_right = euler_flux(right, u_right);
  if (s_left >= 0)
    return f_left;
  if (s_right <= 0)
    return f_right;
  if (in_strong_shock)
    return 1 / (s_right - s_left) *
           (s_right * f_left - s_left * f_right +
            s_left * s_right * (u_right - u_left));

  // The mass that each wave sweeps up gives the contact's speed and pressure.
  const double m_left = left.density * (s_left - left.velocity_x);
  const double m_right = right.density * (s_right - right.velocity_x);
  const double contact =
      (right.pressure - left.pressure + m_left * left.velocity_x -
       m_right * right.velocity_x) /
      (m_left - m_right);
  const double pressure = left.pressure + m_left * (contact - left.velocity_x);

  const auto behind_wave = [=](double s, Conserved u, Conserved f) {
    return 1 / (s - contact) *
           (contact * (s * u - f) + s * pressure * Conserved{0, 1, 0, contact});
  };
  return contact >= 0 ? behind_wave(s_left, u_left, f_left)
                      : behind_wave(s_right, u_right, f_right);
}

} // namespace amr
