// Reductions that are not associative give the same bits by every algorithm.
#include "mpi/collectives/names.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>

#include <cmath>

namespace apollo::test {
namespace {

using Reals = std::vector<double>;
using Join = double (*)(double, double);

double sum_of_two(double left, double right) { return left + right; }
/// Shows the grouping and the order of the operands.
double weighted(double left, double right) { return left + (right / 3); }

Reals operand_of(int rank, int count) {
  Reals operand(count);
  for (int i = 0; i < count; ++i) {
    const int value = value_of(rank, 0, i, 0);
    operand[i] = std::ldexp(value / 3.0, value % 20);
  }
  return operand;
}

/// As the manual has it.
Reals grouped_result(int ranks, int count, Join join) {
  std::vector<Reals> terms;
  terms.reserve(ranks);
  for (int rank = 0; rank < ranks; ++rank)
    terms.push_back(operand_of(rank, count));
  const auto join_pairs = [&](int pairs) {
    for (int pair = 0; pair < pairs; ++pair) {
      for (int i = 0; i < count; ++i)
        terms[pair][i] = join(terms[pair][i], terms[pair + 1][i]);
      terms.erase(terms.begin() + pair + 1);
    }
  };
  const int power_of_two = 1 << std::ilogb(ranks);
  join_pairs(ranks - power_of_two);
  for (int pairs = power_of_two / 2; pairs > 0; pairs /= 2)
    join_pairs(pairs);
  return terms.front();
}

void expect_one_grouping(MPI_Comm comm, int count, MPI_Op op, Join join,
                         const Names &reduces) {
  const int rank = rank_in(comm);
  const int ranks = size_of(comm);
  const Reals operand = operand_of(rank, count);
  const Reals right = grouped_result(ranks, count, join);
  const auto check = [&](auto plan, bool gets_result) {
    for (const Call &call : {all_calls[0], all_calls[3]}) {
      const bool is_in_place = call.is_in_place && gets_result;
      Reals result = is_in_place ? operand : Reals(count);
      call(plan, is_in_place ? MPI_IN_PLACE : operand.data(), result.data());
      EXPECT_TRUE(!gets_result || result == right)
          << plan.choice().implementation << ", " << call << ", " << count
          << " on " << ranks << " ranks";
    }
  };
  for (const std::string &name : own(allreduces))
    check(mpi::Allreduce(count, MPI_DOUBLE, op, comm, name), true);
  for (const std::string &name : own(reduces))
    for (const int root : {0, 2 * ranks / 3})
      check(mpi::Reduce(count, MPI_DOUBLE, op, root, comm, name), rank == root);
}

TEST_F(Collectives, SumsOfRealsHaveOneGrouping) {
  for (MPI_Comm comm : communicators())
    expect_one_grouping(comm, 37, MPI_SUM, sum_of_two, trees);
  expect_one_grouping(MPI_COMM_WORLD, 3333, MPI_SUM, sum_of_two,
                      segmented_trees);
}

TEST_F(Collectives, AnOperationThatClaimsToCommuteKeepsRankOrder) {
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create(
      [](void *in, void *inout, int *count, MPI_Datatype *) {
        auto *right = static_cast<double *>(inout);
        for (int i = 0; i < *count; ++i)
          right[i] = weighted(static_cast<double *>(in)[i], right[i]);
      },
      1, &op);
  expect_one_grouping(MPI_COMM_WORLD, 5, op, weighted, trees);
  MPI_Op_free(&op);
}

TEST_F(Collectives, ASearchChangesNoBitOfASum) {
  if (world_size() > 4)
    GTEST_SKIP() << "the search takes many calls";
  constexpr int count = 1100;
  const Reals operand = operand_of(world_rank(), count);
  const Reals right = grouped_result(world_size(), count, sum_of_two);
  const auto search = [&](auto plan, bool gets_result) {
    for (const Call &call : {all_calls[0], all_calls[2]}) {
      int wrong = 0;
      do {
        Reals result(count);
        call(plan, operand.data(), result.data());
        wrong += gets_result && result != right ? 1 : 0;
      } while (!plan.choice().is_settled);
      EXPECT_EQ(wrong, 0) << call;
    }
  };
  search(mpi::Allreduce(count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD), true);
  search(mpi::Reduce(count, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD),
         world_rank() == 0);
}

} // namespace
} // namespace apollo::test
