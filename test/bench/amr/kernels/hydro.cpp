#include "hydro.hpp"

#include "forall_box.hpp"
#include "riemann.hpp"

using namespace apollo;

namespace amr {
namespace {

/// Extrapolates, but never to a vacuum or beyond.
Primitive shifted(Primitive from, Primitive change) {
  const double least_share = 0.1;
  Primitive to = from + change;
  to.density = std::max(to.density, least_share * from.density);
  to.pressure = std::max(to.pressure, least_share * from.pressure);
  return to;
}

/// The term A(w) dw/dx of the Euler equations in primitive form.
Primitive transport(IdealGas gas, Primitive w, Primitive slope) {
  const double stretch = slope.velocity_x;
  return w.velocity_x * slope + Primitive{w.density * stretch,
                                          slope.pressure / w.density, 0,
                                          gas.gamma * w.pressure * stretch};
}

} // namespace

void find_primitives(Box box, IdealGas gas, ConservedView state,
                     PrimitiveView primitive) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    primitive.store(cell, gas.primitive(state[cell]));
  });
}

double fastest_signal(Box box, IdealGas gas, PrimitiveView primitive) {
  ReduceMax<double> fastest(0);
  forall<auto_exec>(box, [=](int x, int y) {
    const Primitive w = primitive[{x, y}];
    fastest.max(std::abs(w.velocity_x) + std::abs(w.velocity_y) +
                2 * gas.sound_speed(w));
  });
  return fastest.get();
}

void find_strong_shocks(Box box, PrimitiveView primitive, FlagView in_shock) {
  const double strong_ratio = 3;
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    const auto jumps = [&](Index step) {
      const double below = primitive[cell - step].pressure;
      const double above = primitive[cell + step].pressure;
      return std::max(below, above) > strong_ratio * std::min(below, above);
    };
    in_shock[cell] = jumps(east) || jumps(north);
  });
}

void find_slopes(Box box, Profile profile) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    const PrimitiveView &w = profile.centre;
    profile.slope_x.store(
        cell, limited_slope(w[cell - east], w[cell], w[cell + east]));
    profile.slope_y.store(
        cell, limited_slope(w[cell - north], w[cell], w[cell + north]));
  });
}

void predict(Box box, IdealGas gas, double ratio, Profile profile) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    const Primitive w = profile.centre[cell];
    const Primitive in_x = transport(gas, w, profile.slope_x[cell]);
    const Primitive in_y = transposed(
        transport(gas, transposed(w), transposed(profile.slope_y[cell])));
    profile.centre.store(cell, shifted(w, -0.5 * ratio * (in_x + in_y)));
  });
}

void find_fluxes(Box box, IdealGas gas, Profile profile, FlagView in_shock,
                 ConservedView flux_x, ConservedView flux_y) {
  const PrimitiveView centre = profile.centre;
  const PrimitiveView slope_x = profile.slope_x, slope_y = profile.slope_y;

  const Box x_faces = box.faces(Axis::x);
  forall<auto_exec>(x_faces, [=](int x, int y) {
    const Index face{x, y}, before = face - east;
    const Primitive left = shifted(centre[before], 0.5 * slope_x[before]);
    const Primitive right = shifted(centre[face], -0.5 * slope_x[face]);
    flux_x.store(face, riemann_flux(gas, left, right,
                                    in_shock[before] || in_shock[face]));
  });

  const Box y_faces = box.faces(Axis::y);
  forall<auto_exec>(y_faces, [=](int x, int y) {
    const Index face{x, y}, before = face - north;
    const Primitive below = shifted(centre[before], 0.5 * slope_y[before]);
    const Primitive above = shifted(centre[face], -0.5 * slope_y[face]);
    flux_y.store(
        face, transposed(riemann_flux(gas, transposed(below), transposed(above),
                                      in_shock[before] || in_shock[face])));
  });
}

void apply_fluxes(Box box, double ratio, ConservedView flux_x,
                  ConservedView flux_y, ConservedView state) {
  forall<auto_exec>(box, [=](int x, int y) {
    const Index cell{x, y};
    const Conserved outflow = (flux_x[cell + east] - flux_x[cell]) +
                              (flux_y[cell + north] - flux_y[cell]);
    state.store(cell, state[cell] - ratio * outflow);
  });
}

} // namespace amr
