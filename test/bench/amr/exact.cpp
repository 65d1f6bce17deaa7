#include "exact.hpp"

namespace amr {
namespace {

/// The Riemann problem of two gases at rest, the left at the higher pressure: a
/// rarefaction runs to the left, and a contact and a shock to the right.
Density sod_density(IdealGas gas, double time) {
  const double gamma = gas.gamma, mu = (gamma - 1) / (gamma + 1);
  const Primitive left = sod_left, right = sod_right;
  const double c_left = gas.sound_speed(left);

  const auto behind_fan = [&](double p) {
    return 2 * c_left / (gamma - 1) *
           (1 - std::pow(p / left.pressure, (gamma - 1) / (2 * gamma)));
  };
  const auto behind_shock = [&](double p) {
    return (p - right.pressure) *
           std::sqrt((1 - mu) / (right.density * (p + mu * right.pressure)));
  };
  // Between the waves, the pressure is the one that makes these speeds equal.
  double p = right.pressure;
  for (double step = left.pressure - p; step > 1e-16; step /= 2)
    if (behind_shock(p + step) < behind_fan(p + step))
      p += step;

  const double contact = behind_fan(p);
  const double shocked =
      right.density * (p + mu * right.pressure) / (mu * p + right.pressure);
  const double shock = contact * shocked / (shocked - right.density);
  const double c_tail = c_left - (gamma - 1) / 2 * contact;
  return [=](double x, double) {
    const double speed = (x - sod_diaphragm) / time;
    if (speed > contact)
      return speed > shock ? right.density : shocked;
    const double c = std::clamp((1 - mu) * c_left - mu * speed, c_tail, c_left);
    return left.density * std::pow(c / c_left, 2 / (gamma - 1));
  };
}

/// A point of Sedov's cylindrical blast, relative to the values at the shock.
struct SedovPoint {
  double radius, density, velocity, pressure;
};

/// The closed form of the similarity solution. As `t` goes from 0 to 1 the
/// radius does too, at a nearly even pace.
SedovPoint sedov_point(double gamma, double t) {
  const double compression = (gamma + 1) / (gamma - 1);
  const double x2 = std::pow(t, 2 * gamma / (gamma - 1));
  // The similarity variable: velocity * time / radius.
  const double v = (1 + x2 / compression) / (2 * gamma);
  const double x1 = (gamma + 1) * v, x3 = (gamma + 1) * (1 - gamma * v);
  const double x4 = compression * (1 - 2 * v);
  const double power = std::pow(x3 / x4, 2 / (2 - gamma));
  const double radius = t / std::sqrt(x1 * x3);
  return {radius, std::pow(x2, 1 / gamma) * power, x1 * radius,
          x1 * x4 / x3 * power};
}

Density sedov_density(double gamma, double time) {
  const int intervals = 4000;
  std::vector<SedovPoint> table;
  for (int k = 0; k <= intervals; ++k)
    table.push_back(sedov_point(gamma, static_cast<double>(k) / intervals));

  // The energy inside a shock at radius R is alpha R^4 / time^2.
  const auto energy = [](SedovPoint at) {
    return at.radius * (at.density * at.velocity * at.velocity + at.pressure);
  };
  double integral = 0;
  for (int k = 0; k < intervals; ++k)
    integral += 0.5 * (energy(table[k]) + energy(table[k + 1])) *
                (table[k + 1].radius - table[k].radius);
  const double alpha = M_PI * integral / (gamma * gamma - 1);
  const double shock = std::pow(sedov_energy * time * time / alpha, 0.25);

  return [=](double x, double y) {
    const double radius = std::sqrt(x * x + y * y) / shock;
    if (radius >= 1)
      return 1.0;
    const auto above = std::partition_point(
        table.begin() + 1, table.end() - 1,
        [=](const SedovPoint &at) { return at.radius < radius; });
    const SedovPoint a = above[-1], b = *above;
    const double share = (radius - a.radius) / (b.radius - a.radius);
    return (gamma + 1) / (gamma - 1) *
           (a.density + share * (b.density - a.density));
  };
}

/// The gas comes to rest in a shock that moves outwards at a constant speed.
Density noh_density(const Problem &problem, double time) {
  const double gamma = problem.gas.gamma;
  const double shock = (gamma - 1) / 2 * time;
  const double at_rest = std::pow((gamma + 1) / (gamma - 1), 2);
  return [=](double x, double y) {
    return x * x + y * y < shock * shock ? at_rest
                                         : problem.inflow(x, y, time).density;
  };
}

} // namespace

Density exact_density(const Problem &problem, double time) {
  if (problem.kind == ProblemKind::sod)
    return sod_density(problem.gas, time);
  if (problem.kind == ProblemKind::sedov)
    return sedov_density(problem.gas.gamma, time);
  return noh_density(problem, time);
}

} // namespace amr
