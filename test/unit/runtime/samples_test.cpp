#include "tuning/samples.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

Samples samples_of(std::initializer_list<double> costs) {
  Samples samples;
  for (const double cost : costs)
    samples.add(cost);
  return samples;
}

TEST(Samples, TypicalIsTheLowerMedian) {
  EXPECT_EQ(samples_of({7}).typical(), 7);
  EXPECT_EQ(samples_of({900, 7}).typical(), 7);
  EXPECT_EQ(samples_of({900, 7, 1, 800, 6}).typical(), 7);
}

TEST(Samples, OldCostsAreForgotten) {
  const Samples samples = samples_of({1, 1, 1, 1, 9, 8, 7, 6, 5});
  EXPECT_EQ(samples.lowest(), 5);
  EXPECT_EQ(samples.typical(), 7);
}

TEST(Samples, GivesTheLowerOfTheLastTwo) {
  EXPECT_EQ(samples_of({5}).lower_of_last_two(), 5);
  EXPECT_EQ(samples_of({1, 1, 1, 1, 7, 900}).lower_of_last_two(), 7);
}

TEST(Samples, ClearingForgetsAll) {
  Samples samples = samples_of({1, 2, 3});
  samples.clear();
  EXPECT_TRUE(samples.empty());
  samples.add(9);
  EXPECT_EQ(samples.lowest(), 9);
  EXPECT_EQ(samples.typical(), 9);
}

} // namespace
} // namespace apollo::runtime
