// The choice between host and device, on a simulated node with known costs.
#include "data/residency/placement.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace apollo::runtime {
namespace {

constexpr std::uint64_t items = 1000000;
constexpr double millisecond = 1e-3;
constexpr double transfer = 10 * millisecond;
constexpr double loading_the_image = 200 * millisecond;

struct Array {
  Affinity affinity;
  BySide<bool> is_stale{{false, true}};
  BySide<bool> has_changed{{true, true}};
};

struct SimulatedKernel {
  std::vector<std::size_t> reads;
  std::size_t writes;
  BySide<double> seconds;
  Placement placement{};
};

/// Whole arrays move, each at the price `transfer`.
class Node {
public:
  Node(std::size_t array_count, std::vector<SimulatedKernel> kernels)
      : kernels(std::move(kernels)), arrays(array_count) {}

  void launch_all() {
    for (SimulatedKernel &kernel : kernels)
      launch(kernel);
  }

  /// As to_host() and host_changed() do.
  void change_on_host(std::size_t number) {
    Array &array = arrays[number];
    array.affinity.vote_forced(Side::host, 2 * transfer, 2 * transfer);
    fetch(array, Side::host);
    overwrite(array, Side::host);
  }

  /// The seconds that each of `steps` steps takes.
  template <class Step> double time(int steps, Step step) {
    const double before = clock;
    for (int i = 0; i < steps; ++i)
      step();
    return (clock - before) / steps;
  }
  double time(int steps) {
    return time(steps, [&] { launch_all(); });
  }

  std::vector<SimulatedKernel> kernels;
  unsigned device_launches = 0;

private:
  void launch(SimulatedKernel &kernel) {
    std::vector<TransferCost> transfer_costs;
    for (const std::size_t number : kernel.reads)
      transfer_costs.push_back(
          transfer_cost_of(arrays[number], number == kernel.writes));
    const Side side = kernel.placement.choose(transfer_costs, items);

    double seconds = kernel.seconds[side] * noise(random);
    if (side == Side::device && device_launches++ == 0)
      seconds += loading_the_image;
    for (const std::size_t number : kernel.reads)
      fetch(arrays[number], side);
    overwrite(arrays[kernel.writes], side);
    kernel.placement.record(side, items, seconds);
    clock += seconds;
  }

  static TransferCost transfer_cost_of(Array &array, bool is_written) {
    TransferCost transfer_cost{&array.affinity, 2 * transfer, {}, {}};
    for (const Side side : {Side::host, Side::device}) {
      transfer_cost.seconds[side] =
          transfer * (array.is_stale[side] + is_written);
      transfer_cost.weight[side] =
          transfer * (array.has_changed[side] + is_written);
    }
    return transfer_cost;
  }

  void fetch(Array &array, Side side) {
    clock += array.is_stale[side] ? transfer : 0;
    array.is_stale[side] = array.has_changed[side] = false;
  }

  static void overwrite(Array &array, Side side) {
    array.is_stale[other(side)] = true;
    array.has_changed = {{true, true}};
  }

  std::vector<Array> arrays;
  double clock = 0;
  std::mt19937 random{1};
  std::uniform_real_distribution<double> noise{1.0, 1.1};
};

/// Four kernels in a ring, over four arrays that change and one that does not.
Node pipeline(double host_ms, double device_ms) {
  std::vector<SimulatedKernel> kernels;
  for (std::size_t k = 0; k < 4; ++k)
    kernels.push_back({{k, (k + 1) % 4, 4},
                       (k + 1) % 4,
                       {{host_ms * millisecond, device_ms * millisecond}}});
  return {5, kernels};
}

/// With the noise, and a little for probes.
double about(double milliseconds) { return 1.1 * milliseconds * millisecond; }

TEST(Placement, MovesAPipelineThatNoSingleLaunchWouldPayFor) {
  Node node = pipeline(2, 0.2);
  node.time(100);
  EXPECT_LT(node.time(2000), about(4 * 0.2) * 1.1);
}

TEST(Placement, LearningCostsAFewRoundTrips) {
  Node node = pipeline(2, 0.2);
  EXPECT_LT(100 * node.time(100),
            100 * about(4 * 0.2) + loading_the_image + 3 * 5 * 2 * transfer);
}

TEST(Placement, ComesBackFromASlowerDevice) {
  Node node = pipeline(2, 6);
  node.time(100);
  EXPECT_LT(node.time(2000), about(4 * 2));
}

TEST(Placement, NeverTriesTheDeviceForKernelsShorterThanALaunch) {
  Node node = pipeline(0.002, 0.001);
  node.time(5000);
  EXPECT_EQ(node.device_launches, 0U);
}

double with_host_changes(Node &node, int steps, int launches_between) {
  return node.time(steps, [&] {
    node.time(launches_between);
    for (std::size_t number = 0; number < 4; ++number)
      node.change_on_host(number);
  });
}

TEST(Placement, StaysOnTheHostWhereTransfersWouldEatTheGain) {
  Node node = pipeline(2, 0.2);
  with_host_changes(node, 50, 5);
  EXPECT_LT(with_host_changes(node, 400, 5), about(5 * 4 * 2));
}

TEST(Placement, ReturnsToTheDeviceAtOnceWhereTheyDoNot) {
  Node node = pipeline(2, 0.2);
  with_host_changes(node, 10, 40);
  EXPECT_LT(with_host_changes(node, 100, 40),
            about(40 * 4 * 0.2) + 4 * 2 * transfer);
}

TEST(Placement, OffloadsAHeavyKernelDespiteItsTransfers) {
  Node node = pipeline(500, 20);
  with_host_changes(node, 20, 1);
  EXPECT_LT(with_host_changes(node, 100, 1), about(4 * 20) + 4 * 2 * transfer);
}

TEST(Placement, KeepsAKernelWithItsDataThoughTheHostRunsItFaster) {
  Node node = pipeline(2, 0.2);
  node.kernels[2].seconds = {{0.1 * millisecond, 0.4 * millisecond}};
  node.time(300);
  EXPECT_LT(node.time(2000), about(3 * 0.2 + 0.4) * 1.1);
}

TEST(Placement, FollowsTheCostsWhenTheyChange) {
  Node node = pipeline(2, 0.2);
  node.time(300);
  for (SimulatedKernel &kernel : node.kernels)
    kernel.seconds[Side::device] = 8 * millisecond;
  node.time(100);
  EXPECT_LT(node.time(500), about(4 * 2));

  for (SimulatedKernel &kernel : node.kernels)
    kernel.seconds[Side::device] = 0.2 * millisecond;
  node.time(30000);
  EXPECT_LT(node.time(2000), about(4 * 0.2) * 1.1);
}

TEST(Placement, AWithdrawnDeviceIsNotChosen) {
  Node node = pipeline(2, 0.2);
  for (SimulatedKernel &kernel : node.kernels)
    kernel.placement.withdraw_device();
  node.time(500);
  EXPECT_EQ(node.device_launches, 0U);
}

TEST(Affinity, SettlesOnTheHostIfEveryStayEndsInFaults) {
  Affinity affinity;
  int stays = 0;
  for (int step = 0; step < 10000; ++step) {
    affinity.vote(Side::device, transfer / 10, 2 * transfer);
    if (affinity.home() == Side::device) {
      ++stays;
      affinity.vote_by_fault(2 * transfer, 2 * transfer);
    }
  }
  EXPECT_GE(stays, 2);
  EXPECT_LE(stays, 6);
}

TEST(TransferModel, LearnsLatencyAndBandwidth) {
  TransferModel costs;
  for (int i = 0; i < 3; ++i) {
    costs.record(8, 3e-6);
    costs.record(100000000, 0.5);
  }
  EXPECT_EQ(costs.seconds(0), 0);
  EXPECT_NEAR(costs.seconds(1000), 3e-6 + 5e-6, 1e-9);
}

} // namespace
} // namespace apollo::runtime
