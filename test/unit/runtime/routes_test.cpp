#include <apollo/detail/routes.hpp>

#include <gtest/gtest.h>

#include <limits>

namespace apollo::detail {
namespace {

TEST(SizeClass, HasTwoClassesToEachPowerOfTwo) {
  EXPECT_EQ(size_class(1), 0U);
  for (unsigned octave = 1; 2 * octave < size_class_count; ++octave) {
    const std::uint64_t half = std::uint64_t{1} << (octave - 1);
    EXPECT_EQ(size_class(2 * half), 2 * octave);
    EXPECT_EQ(size_class((3 * half) - 1), 2 * octave);
    EXPECT_EQ(size_class(3 * half), (2 * octave) + 1);
    EXPECT_EQ(size_class((4 * half) - 1), (2 * octave) + 1);
  }
}

TEST(SizeClass, NeverFallsAsTheSizeGrows) {
  for (std::uint64_t trips = 1; trips < 100000; ++trips)
    ASSERT_LE(size_class(trips), size_class(trips + 1)) << trips;
}

TEST(SizeClass, KnowsItsSmallestSize) {
  EXPECT_EQ(smallest_in_class(0), 1U);
  for (unsigned index = 2; index < size_class_count; ++index) {
    EXPECT_EQ(size_class(smallest_in_class(index)), index);
    EXPECT_LT(size_class(smallest_in_class(index) - 1), index);
  }
}

TEST(SizeClass, VastSizesShareTheLastClass) {
  for (unsigned octave = size_class_count / 2; octave < 64; ++octave)
    EXPECT_EQ(size_class(std::uint64_t{1} << octave), size_class_count - 1);
  EXPECT_EQ(size_class(~std::uint64_t{0}), size_class_count - 1);
}

TEST(TripCount, SpansAllOfSixtyFourBits) {
  using Limits = std::numeric_limits<std::int64_t>;
  EXPECT_EQ(trip_count(-3, 4), 7U);
  EXPECT_EQ(trip_count(Limits::min(), Limits::max()), ~std::uint64_t{0});
  // Unsigned bounds on either side of 2^63.
  EXPECT_EQ(trip_count(Limits::max(), Limits::min() + 1), 2U);
}

TEST(Route, GivesItsVariantJustAsOftenAsGranted) {
  EXPECT_FALSE(Route().is_open());
  for (const std::uint8_t variant : {0, 1, 255}) {
    for (const std::uint32_t granted : {0U, 1U, 257U, Route::most_launches}) {
      Route route(variant, granted);
      std::uint32_t taken = 0;
      while (route.is_open() && route.take() == variant)
        ++taken;
      EXPECT_EQ(taken, granted);
    }
  }
}

} // namespace
} // namespace apollo::detail
