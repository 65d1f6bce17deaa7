#include "../exact.hpp"

#include <gtest/gtest.h>

namespace amr {
namespace {

/// The integral of the density times x^power from 0 to `end`, along y = 0.
double moment(const Density &density, int power, double end) {
  const int samples = 200000;
  double sum = 0;
  for (int k = 0; k < samples; ++k) {
    const double x = (k + 0.5) * end / samples;
    sum += density(x, 0) * std::pow(x, power);
  }
  return sum * end / samples;
}

TEST(Exact, SodHasItsKnownPlateausAndKeepsItsMass) {
  const Density density = exact_density({ProblemKind::sod, {1.4}, 0}, 0.25);
  EXPECT_NEAR(density(0.6, 0), 0.42632, 1e-5);
  EXPECT_NEAR(density(0.9380, 0), 0.26557, 1e-5);
  EXPECT_EQ(density(0.9381, 0), 0.125);
  EXPECT_NEAR(moment(density, 0, 1), 0.5625, 1e-5);
}

TEST(Exact, SedovHasItsKnownRadiusAndKeepsItsMass) {
  // An energy of 0.311357 drives the shock to 0.75 at time 1.
  const double time = std::sqrt(0.311357 / sedov_energy);
  const Density density = exact_density({ProblemKind::sedov, {1.4}, 0}, time);
  EXPECT_NEAR(density(0.74999, 0), 6, 0.01);
  EXPECT_EQ(density(0, 0.75001), 1);
  for (const double gamma : {1.2, 1.4, 1.8})
    EXPECT_NEAR(
        moment(exact_density({ProblemKind::sedov, {gamma}, 0}, time), 1, 1),
        0.5, 1e-4);
}

TEST(Exact, NohHoldsAllTheGasThatFellIn) {
  const Density density = exact_density({ProblemKind::noh, {5.0 / 3}, 0}, 2);
  EXPECT_NEAR(density(0.3, 0.4), 16, 1e-12);
  // What is within a radius of 1 started within 3.
  EXPECT_NEAR(moment(density, 1, 1), 4.5, 1e-4);
}

} // namespace
} // namespace amr
