#include "noise.hpp"

#include "tuning/threading_threshold.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

/// A cycle of short kernels, which all use threads unless they are restrained.
struct CycleOfKernels {
  explicit CycleOfKernels(unsigned seed, Conditions conditions = {})
      : noise(seed, conditions) {}

  /// Returns its time over that of one thread with no noise.
  double run_for(double seconds_of_work) {
    double spent = 0, done = 0;
    while (done < seconds_of_work) {
      const std::uintptr_t kernel = launches++ % kernels;
      const double work = 2e-6 * static_cast<double>(1 + (kernel % 8));
      spent += launch(kernel, work);
      done += work;
    }
    return spent / done;
  }

  double launch(std::uintptr_t kernel, double work) {
    threshold.count_run();
    const double seconds =
        work * (work < threshold.limit() ? 1 : cost_on_threads);
    if (threshold.is_in_trial()) {
      threshold.record({kernel, 100, noise.distort(0, seconds)});
      ++timed;
    } else {
      threshold.earn(seconds);
    }
    return seconds;
  }

  ThreadingThreshold threshold;
  Noise noise;
  double cost_on_threads = 1;
  std::uintptr_t kernels = 8;
  std::size_t launches = 0, timed = 0;
};

constexpr Conditions interrupted{0.2, 0.005};

TEST(ThreadingThreshold, KeepsShortRunsOnOneThreadWhereThreadsLose) {
  for_each_seed([](unsigned seed) {
    CycleOfKernels program(seed, interrupted);
    program.cost_on_threads = 1.3;
    EXPECT_LT(program.run_for(1), 1.02);
    EXPECT_GT(program.threshold.settled_limit(), 16e-6);
    EXPECT_LT(program.threshold.settled_limit(), 100e-6);
  });
}

TEST(ThreadingThreshold, CostsLittleWhereThreadsWin) {
  for (const double cost : {0.7, 0.1})
    for_each_seed([cost](unsigned seed) {
      CycleOfKernels program(seed, interrupted);
      program.cost_on_threads = cost;
      EXPECT_LT(program.run_for(2 / cost) / cost, 1.02);
      EXPECT_EQ(program.threshold.settled_limit(), 0);
      EXPECT_LT(program.timed, program.launches / 20);
    });
}

TEST(ThreadingThreshold, EndsWhenThreadsBeginToWin) {
  for_each_seed([](unsigned seed) {
    CycleOfKernels program(seed);
    program.cost_on_threads = 1.3;
    program.run_for(0.5);
    program.cost_on_threads = 0.7;
    program.run_for(1);
    EXPECT_EQ(program.threshold.settled_limit(), 0);
  });
}

TEST(ThreadingThreshold, WidensItsWindowsToHoldALongCycle) {
  for_each_seed([](unsigned seed) {
    CycleOfKernels program(seed);
    program.kernels = 800;
    program.cost_on_threads = 1.3;
    program.run_for(2);
    EXPECT_GT(program.threshold.settled_limit(), 0);
  });
}

TEST(ThreadingThreshold, EndsATrialInWhichNoShortRunComes) {
  ThreadingThreshold threshold;
  threshold.earn(1);
  ASSERT_TRUE(threshold.is_in_trial());
  for (int run = 0; run < 10000; ++run)
    threshold.count_run();
  EXPECT_FALSE(threshold.is_in_trial());
  EXPECT_EQ(threshold.limit(), 0);
}

Window window_of(std::initializer_list<TimedRun> runs) {
  Window window;
  for (const TimedRun &run : runs)
    window.add(run);
  return window;
}

double ratio_of(const Window &window, const Window &other) {
  return window.compare_with(other).value_or(Window::Comparison{}).ratio;
}

TEST(Window, ComparesTheSameWorkWhateverTheMix) {
  EXPECT_DOUBLE_EQ(
      ratio_of(window_of({{1, 10, 2e-6}, {2, 10, 20e-6}, {2, 20, 40e-6}}),
               window_of({{2, 10, 10e-6}, {1, 10, 1e-6}, {1, 10, 1e-6}})),
      2);
}

TEST(Window, DiscountsAnInterruption) {
  EXPECT_DOUBLE_EQ(
      ratio_of(window_of({{1, 10, 1e-6}, {1, 10, 1}, {1, 10, 1e-6}}),
               window_of({{1, 10, 1e-6}})),
      2);
}

TEST(Window, RefusesToCompareOtherWork) {
  EXPECT_FALSE(window_of({{1, 10, 1e-6}, {2, 10, 9e-6}})
                   .compare_with(window_of({{1, 10, 1e-6}, {3, 10, 9e-6}})));
  EXPECT_FALSE(Window().compare_with(Window()));
}

} // namespace
} // namespace apollo::runtime
