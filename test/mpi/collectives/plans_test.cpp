// The life of a plan, and its tuning.
#include "mpi/collectives/layouts.hpp"
#include "mpi/collectives/tree.hpp"
#include "mpi/support/agreement.hpp"
#include "mpi/support/traffic.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>
#include <apollo/mpi/region.hpp>

#include <cmath>
#include <cstdlib>
#include <numeric>

namespace {
bool is_scratch_refused = false;
} // namespace

extern "C" void *aligned_alloc(std::size_t alignment,
                               std::size_t size) noexcept {
  void *memory = nullptr;
  return !is_scratch_refused && posix_memalign(&memory, alignment, size) == 0
             ? memory
             : nullptr;
}

namespace apollo::test {
namespace {

constexpr int most_searching_calls = 20000;

int sum_of_ranks() { return world_size() * (world_size() - 1) / 2; }

void expect_agreed(const mpi::Choice &choice) {
  EXPECT_EQ(choice.implementation, mpi::detail::broadcast_items(
                                       MPI_COMM_WORLD, choice.implementation));
  EXPECT_TRUE(choice.is_settled);
}

TEST_F(Collectives, EveryCallOfASearchIsRight) {
  mpi::Allreduce sum(1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  for (const Call &call : {all_calls[0], all_calls[2]}) {
    int step = 0;
    do {
      const int own = world_rank() + step;
      int total = own;
      call(sum, step % 2 == 0 ? MPI_IN_PLACE : &own, &total);
      EXPECT_EQ(total, sum_of_ranks() + (step * world_size()));
    } while (!sum.choice().is_settled && ++step < most_searching_calls);
    expect_agreed(sum.choice());
  }
}

TEST_F(Collectives, ASettledCallSendsOnlyItsOwnMessages) {
  mpi::Alltoall plan(1, MPI_INT, 1, MPI_INT, MPI_COMM_WORLD, "linear");
  std::vector<int> values(world_size());
  plan(MPI_IN_PLACE, values.data());
  const Traffic before = traffic();
  for (int step = 0; step < 10; ++step)
    plan(MPI_IN_PLACE, values.data());
  EXPECT_EQ(traffic().sends - before.sends, 10 * (world_size() - 1));
  EXPECT_EQ(traffic().collectives, before.collectives);
}

TEST_F(Collectives, CountsThatKeepChangingStillSettle) {
  std::vector<int> counts(world_size(), 64);
  std::vector<int> displacements(world_size());
  for (int rank = 0; rank < world_size(); ++rank)
    displacements[rank] = 100 * rank;
  mpi::Allgatherv plan(0, MPI_DATATYPE_NULL, counts.data(),
                       displacements.data(), MPI_INT, MPI_COMM_WORLD);
  for (int step = 0; !plan.choice().is_settled && step < most_searching_calls;
       ++step) {
    counts.back() = 65 + (step % 7);
    plan.reshape(0, counts.data(), displacements.data());
    std::vector<int> values(std::size_t{100} * world_size(), world_rank());
    plan(MPI_IN_PLACE, values.data());
    const int end = displacements.back() + counts.back();
    EXPECT_EQ(values[end - 1], world_size() - 1);
    EXPECT_EQ(values[end], world_rank());
  }
  expect_agreed(plan.choice());
}

double cost_of_tree(const std::string &name, int ranks, MPI_Count bytes) {
  using namespace mpi::detail::collectives;
  for (const Algorithm &algorithm : tree_algorithms(ranks, bytes, nullptr))
    if (const auto alternative = describe(algorithm, ranks);
        alternative.name == name)
      return alternative.guess;
  return NAN;
}

TEST(ManyRanks, SlowTreesAreExpectedToBeSlow) {
  constexpr int large = 1 << 26;
  EXPECT_EQ(cost_of_tree("binomial", 50000, 8), 1);
  EXPECT_GT(cost_of_tree("chain", 50000, 8), 1000);
  EXPECT_GT(cost_of_tree("chain", 1000, large), 50);
  EXPECT_EQ(cost_of_tree("chain_64k", 1000, large), 1);
  EXPECT_LT(cost_of_tree("linear", 16, large), 8);
  EXPECT_EQ(cost_of_tree("linear", 257, 8), HUGE_VAL);
  EXPECT_EQ(cost_of_tree("linear_8k", 257, large), HUGE_VAL);
}

TEST(ManyRanks, ALeafRunsAtMostEightSegmentsAhead) {
  using namespace mpi::detail::collectives;
  const Datatype type(MPI_CHAR);
  const Block whole{Buffer::send, 0, 20 * 8192, &type};
  Schedule schedule(5, 100, false);
  tree_reduce(schedule, {TreeShape::linear, 8, 0, Order::any}, whole, whole);
  std::string sends;
  for (const Step &step : schedule.steps())
    if (step.action != Action::wait)
      sends += step.action == Action::send_synchronously ? 'S' : 's';
  EXPECT_EQ(sends, "sssssssSsssssssSssss");
}

TEST_F(Collectives, PlansAreTunedTogetherInARegion) {
  if (world_size() > 3)
    GTEST_SKIP() << "the search takes many calls";
  mpi::Region region(MPI_COMM_WORLD);
  mpi::Allreduce sum(1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  mpi::Bcast spread(1, MPI_LONG, 0, MPI_COMM_WORLD);
  for (long step = 0; !region.is_settled() && step < most_searching_calls;
       ++step) {
    long total = world_rank() + step;
    long first = total;
    region.begin();
    sum.start(MPI_IN_PLACE, &total);
    spread(&first);
    sum.wait();
    region.end();
    EXPECT_EQ(total, sum_of_ranks() + (step * world_size()));
    EXPECT_EQ(first, step);
  }
  EXPECT_TRUE(region.is_settled());
  expect_agreed(sum.choice());
  expect_agreed(spread.choice());
}

TEST_F(Collectives, SeveralPlansCanBeInFlight) {
  const Names names{"ring", "library", "recursive_doubling", "linear"};
  std::vector<mpi::Allreduce> plans;
  for (const std::string &name : names)
    plans.emplace_back(1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, name);
  std::vector<int> totals(plans.size());
  std::iota(totals.begin(), totals.end(), world_rank());
  for (std::size_t i = 0; i < plans.size(); ++i)
    plans[i].start(MPI_IN_PLACE, &totals[i]);
  plans[2].wait();
  plans[1].wait();
  // The destructor waits too.
  plans.pop_back();
  plans[0].wait();
  for (int i = 0; i < 4; ++i)
    EXPECT_EQ(totals[i], sum_of_ranks() + (i * world_size()));
}

TEST_F(Collectives, APlanOutlivesItsCommunicatorAndTypeAndMpi) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  Layout layout = Layouts::make("temporary", {1, 0}, 3);
  static mpi::Bcast plan(1, layout.type, 0, comm);
  MPI_Type_free(&layout.type);
  MPI_Comm_free(&comm);
  std::array values{world_rank() + 1, world_rank() + 2, world_rank()};
  plan(values.data());
  EXPECT_EQ(values, (std::array{1, 2, world_rank()}));
}

TEST_F(Collectives, AReductionOutlivesItsTypeAndOperation) {
  static MPI_Datatype expected = MPI_DATATYPE_NULL;
  MPI_Datatype type = Layouts::make("temporary", {0}, 1).type;
  expected = type;
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(
      [](void *in, void *inout, int *, MPI_Datatype *given) {
        EXPECT_EQ(*given, expected);
        *static_cast<int *>(inout) += *static_cast<int *>(in);
      },
      1, &op);
  mpi::Allreduce sum(1, type, op, MPI_COMM_WORLD, "linear");
  MPI_Type_free(&type);
  MPI_Op_free(&op);
  EXPECT_EQ(op, MPI_OP_NULL);
  // These would take their places.
  type = Layouts::make("next", {0, 1}, 2).type;
  MPI_Op_create([](void *, void *, int *, MPI_Datatype *) {}, 1, &op);
  int total = world_rank();
  sum(MPI_IN_PLACE, &total);
  EXPECT_EQ(total, sum_of_ranks());
  MPI_Type_free(&type);
  MPI_Op_free(&op);
}

TEST_F(Collectives, AllRanksAvoidWhatOneHasNoMemoryForDuringACall) {
  constexpr int count = 1000;
  const int ranks = world_size();
  std::vector<int> counts(ranks, 1);
  std::vector<int> places(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    places[rank] = rank * count;
  mpi::Alltoallv plan(nullptr, nullptr, MPI_DATATYPE_NULL, counts.data(),
                      places.data(), MPI_INT, MPI_COMM_WORLD, "linear");
  const auto exchange = [&](int each) {
    counts.assign(ranks, each);
    plan.reshape(nullptr, nullptr, counts.data(), places.data());
    std::vector<int> values(std::size_t{count} * ranks, world_rank());
    plan(MPI_IN_PLACE, values.data());
    for (int rank = 0; rank < ranks; ++rank)
      EXPECT_EQ(values[places[rank] + each - 1], rank);
  };
  // The second size has the tuner of the first, but needs more scratch memory.
  exchange(count - 100);
  is_scratch_refused = world_rank() == ranks - 1;
  exchange(count);
  is_scratch_refused = false;
}

TEST_F(Collectives, AbsoluteAddressesFromMpiBottom) {
  std::vector<int> sent(world_size(), world_rank());
  std::vector<int> received(world_size());
  const auto type_at = [](const int *first) {
    MPI_Aint address = 0;
    MPI_Get_address(first, &address);
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &type);
    return type;
  };
  MPI_Datatype from = type_at(sent.data());
  MPI_Datatype to = type_at(received.data());
  std::vector<int> ranks(world_size());
  std::iota(ranks.begin(), ranks.end(), 0);
  for (const char *name : {"library", "linear"}) {
    mpi::Alltoall plan(1, from, 1, to, MPI_COMM_WORLD, name);
    plan(MPI_BOTTOM, MPI_BOTTOM);
    EXPECT_EQ(received, ranks) << name;
    plan(MPI_IN_PLACE, MPI_BOTTOM);
    EXPECT_EQ(received, sent) << name;
  }
  MPI_Type_free(&from);
  MPI_Type_free(&to);
}

} // namespace
} // namespace apollo::test
