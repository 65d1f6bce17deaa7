#include "profile/hints.hpp"
#include "profile/launch_series.hpp"
#include "profile/profile_text.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

/// The estimate over the truth. `timed` counts the readings of the clock.
template <class Cost> double estimate_of(int launches, Cost cost, int &timed) {
  LaunchSeries series;
  double truth = 0;
  for (int i = 0; i < launches; ++i) {
    truth += static_cast<double>(cost(i));
    if (series.launches_until_timed() != 0) {
      series.add_untimed(1);
      continue;
    }
    series.add_timed(cost(i));
    ++timed;
  }
  EXPECT_EQ(series.launches(), static_cast<std::uint64_t>(launches));
  return static_cast<double>(series.nanoseconds()) / truth;
}

TEST(LaunchSeries, TimesFewShortLaunchesAndAllLongOnes) {
  int timed = 0;
  EXPECT_EQ(estimate_of(1'000'000, [](int) { return 50; }, timed), 1);
  EXPECT_LT(timed, 1000);
  timed = 0;
  EXPECT_EQ(estimate_of(100, [](int i) { return 200'000 + i; }, timed), 1);
  EXPECT_EQ(timed, 100);
}

TEST(LaunchSeries, IsNotMisledByACycleOrAColdStart) {
  int timed = 0;
  EXPECT_NEAR(estimate_of(
                  1'000'000, [](int i) { return 500 * (1 + (i % 4)); }, timed),
              1, 0.03);
  EXPECT_NEAR(estimate_of(
                  10'000, [](int i) { return i == 0 ? 900'000 : 1000; }, timed),
              1, 0.01);
}

TEST(CoreHints, NameTheThreadsThatFit) {
  EXPECT_EQ(hint_for({4, 2, 2, 8}), "");
  EXPECT_EQ(
      hint_for({4, 8, 8, 8}),
      "4 ranks of 8 threads exceed this node's 8 cores; set OMP_NUM_THREADS=2");
  EXPECT_EQ(hint_for({2, 4, 1, 64}),
            "4 threads exceed the 1 core that this process may use; set "
            "OMP_NUM_THREADS=1, or bind it to more cores");
}

TEST(ProfileText, SumsTheCheapLoopsAndCountsNestedOnesOnce) {
  Profile profile{"tune", {}, 1, 10, {}, {}};
  profile.loops.push_back(
      {"", "src/a.cpp:1:2", "outer", false, {{"omp", 3, 6}}});
  profile.loops.push_back(
      {"", "src/a.cpp:2:2", "inner", true, {{"seq", 30, 5}}});
  profile.loops.resize(100, {"", "b.cpp:9:1", "f", false, {{"seq", 1, 0.01}}});
  const std::string text = table_of(profile, 80);
  for (const char *wanted :
       {"\n  a.cpp:1 outer        60.0%     6 s         3  omp          -\n",
        "\n      inside another loop\n",
        "\n  80 more               8.0%  800 ms\n",
        "\n  outside tuned loops  30.2%  3.02 s\n"})
    EXPECT_NE(text.find(wanted), std::string::npos) << wanted << text;
}

} // namespace
} // namespace apollo::runtime
