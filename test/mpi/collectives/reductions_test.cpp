#include "mpi/collectives/names.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>

#include <cmath>
#include <cstring>

namespace apollo::test {
namespace {

int add(int left, int right) { return (left + right) % (1 << 30); }

/// Composes the maps x -> ax + b that the halves of two ints stand for.
int compose(int left, int right) {
  constexpr int prime = 32749;
  constexpr int half = 1 << 15;
  const int a = (left / half) * (right / half) % prime;
  const int b = ((left / half) * (right % half) + (left % half)) % prime;
  return (a * half) + b;
}

class UserOp {
public:
  explicit UserOp(bool commutes) : apply(commutes ? add : compose) {
    MPI_Op_create(commutes ? on_ints<add> : on_ints<compose>, commutes ? 1 : 0,
                  &handle);
  }
  ~UserOp() { MPI_Op_free(&handle); }

  int (*apply)(int, int);
  MPI_Op handle = MPI_OP_NULL;

private:
  template <int (*Apply)(int, int)>
  static void on_ints(void *in, void *inout, int *count, MPI_Datatype *type) {
    const Layout *layout = layout_of(*type);
    ASSERT_NE(layout, nullptr) << "the operation got another handle";
    for (int element = 0; element < *count; ++element)
      for (const int position : layout->positions) {
        const int at = (element * layout->extent) + position;
        int &right = static_cast<int *>(inout)[at];
        right = Apply(static_cast<int *>(in)[at], right);
      }
  }
};

constexpr int everywhere = -1;

struct ReductionCase {
  const Layout &layout;
  int count;
  bool commutes;
  int root = everywhere;
  MPI_Comm comm = MPI_COMM_WORLD;
};

struct Operands {
  Array own;
  Array result;
};

Operands operands_of(const ReductionCase &test, const UserOp &op) {
  Operands both{{test.layout, test.count}, {test.layout, test.count}};
  const int rank = rank_in(test.comm);
  const int ranks = size_of(test.comm);
  const bool gets_result = test.root == everywhere || test.root == rank;
  for (int i = 0; i < test.count * test.layout.ints(); ++i) {
    both.own[i] = value_of(rank, 0, i, 0);
    if (!gets_result)
      continue;
    int result = value_of(0, 0, i, 0);
    for (int other = 1; other < ranks; ++other)
      result = op.apply(result, value_of(other, 0, i, 0));
    both.result[i] = result;
  }
  return both;
}

template <class Plan>
void check_calls(Plan plan, const ReductionCase &test, const Operands &right) {
  const bool gets_result =
      test.root == everywhere || test.root == rank_in(test.comm);
  for (const Call &call : all_calls) {
    Array own = right.own;
    const bool is_in_place = call.is_in_place && gets_result;
    Array result = is_in_place ? own : Array(test.layout, test.count);
    call(plan, is_in_place ? MPI_IN_PLACE : own.data(),
         gets_result ? result.data() : nullptr);
    EXPECT_TRUE(result == right.result && own == right.own)
        << plan.choice().implementation << ", " << call << ", " << test.count
        << " " << test.layout << ", root " << test.root << " of "
        << size_of(test.comm) << (test.commutes ? "" : ", in order");
  }
}

void check_reduction(const Names &names, const ReductionCase &test) {
  const UserOp op(test.commutes);
  const Operands right = operands_of(test, op);
  for (const std::string &name : names) {
    if (test.root == everywhere)
      check_calls(mpi::Allreduce(test.count, test.layout.type, op.handle,
                                 test.comm, name),
                  test, right);
    else
      check_calls(mpi::Reduce(test.count, test.layout.type, op.handle,
                              test.root, test.comm, name),
                  test, right);
  }
}

TEST_F(Collectives, AllreduceOnAnyRanks) {
  for (MPI_Comm comm : communicators()) {
    check_reduction(allreduces, {layouts().plain, 37, true, everywhere, comm});
    check_reduction(allreduces, {layouts().padded, 5, false, everywhere, comm});
  }
}

TEST_F(Collectives, AllreduceOfFewOrManyElements) {
  for (const int count : {0, 1, 9001})
    check_reduction(allreduces, {layouts().padded, count, true});
  check_reduction(allreduces, {layouts().plain, 17000, false});
}

TEST_F(Collectives, ReduceKeepsRankOrderAtEveryRoot) {
  for (int root = 0; root < world_size(); ++root)
    check_reduction(trees, {layouts().plain, 3, false, root});
}

TEST_F(Collectives, ReduceOnAnyRanks) {
  for (MPI_Comm comm : communicators())
    for (const bool commutes : {false, true})
      check_reduction(
          trees, {layouts().padded, 5, commutes, 2 * size_of(comm) / 3, comm});
  check_reduction(trees, {layouts().plain, 0, true, 0});
}

TEST_F(Collectives, ReduceInSegments) {
  const int root = world_size() / 2;
  check_reduction(segmented_trees, {layouts().padded, 3500, false, root});
  check_reduction(segmented_trees, {layouts().triple, 2100, true, root});
  check_reduction(segmented_trees, {layouts().plain, 17000, true, root});
  check_reduction(longer_segments, {layouts().plain, 17000, true, root});
}

TEST_F(Collectives, ReductionsOfUnusualLayouts) {
  const Layout &by_rank =
      world_rank() % 2 == 0 ? layouts().padded : layouts().swapped;
  check_reduction(allreduces, {by_rank, 1500, true});
  check_reduction(segmented_trees, {by_rank, 2500, false, 0});
  for (const Layout *layout :
       {&layouts().gapped, &layouts().column, &layouts().backwards}) {
    check_reduction(own(allreduces), {*layout, 1500, true});
    check_reduction(own(segmented_trees),
                    {*layout, 2500, false, world_size() - 1});
  }
}

TEST_F(Collectives, MinlocPairs) {
  struct Pair {
    double value;
    int index;
  };
  constexpr int count = 1000;
  const int ranks = world_size();
  std::vector<Pair> own(count);
  // Element i is lowest on all ranks from i % ranks on, so there are ties.
  for (int i = 0; i < count; ++i)
    own[i] = {world_rank() < i % ranks ? i + 1.0 : i, world_rank()};
  const auto wrong_in = [&](auto plan) {
    std::vector<Pair> lowest(count, {-1, -1});
    plan(own.data(), lowest.data());
    int wrong = 0;
    for (int i = 0; i < count; ++i)
      wrong += lowest[i].value != i || lowest[i].index != i % ranks ? 1 : 0;
    return wrong;
  };
  for (const std::string &name : allreduces)
    EXPECT_EQ(wrong_in(mpi::Allreduce(count, MPI_DOUBLE_INT, MPI_MINLOC,
                                      MPI_COMM_WORLD, name)),
              0)
        << name;
  for (const std::string &name : segmented_trees)
    EXPECT_EQ(wrong_in(mpi::Reduce(count, MPI_DOUBLE_INT, MPI_MINLOC, 0,
                                   MPI_COMM_WORLD, name)),
              world_rank() == 0 ? 0 : count)
        << name;
}

bool has_same_bits_everywhere(const std::vector<double> &values) {
  std::vector<double> first = values;
  MPI_Bcast(first.data(), static_cast<int>(first.size()), MPI_DOUBLE, 0,
            MPI_COMM_WORLD);
  return std::memcmp(first.data(), values.data(),
                     values.size() * sizeof(double)) == 0;
}

TEST_F(Collectives, AllreduceGivesEveryRankTheSameBits) {
  constexpr int count = 99;
  std::vector<double> terms(count);
  std::vector<double> unordered(count);
  for (int i = 0; i < count; ++i) {
    const int value = value_of(world_rank(), 0, i, 0);
    terms[i] = std::ldexp(value / 3.0, value % 40);
    unordered[i] = std::array{0.0, -0.0, std::nan("")}[value % 3];
  }
  const auto check = [](const Names &names, MPI_Op op,
                        const std::vector<double> &operand) {
    std::vector<double> result(count);
    for (const std::string &name : names) {
      mpi::Allreduce plan(count, MPI_DOUBLE, op, MPI_COMM_WORLD, name);
      for (const Call &call : {all_calls[0], all_calls[2]}) {
        call(plan, operand.data(), result.data());
        EXPECT_TRUE(has_same_bits_everywhere(result)) << name << ", " << call;
      }
    }
  };
  check(allreduces, MPI_SUM, terms);
  check(allreduces, MPI_MAX, unordered);
}

} // namespace
} // namespace apollo::test
