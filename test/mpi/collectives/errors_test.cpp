// The last rank is the odd one out. Every rank must get the same message.
#include "mpi/collectives/layouts.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>

namespace apollo::test {
namespace {

#define EXPECT_ERROR(statement, message)                                       \
  EXPECT_EQ(error_of([&] { statement; }),                                      \
            std::string("apollo::mpi: ") + (message))

int last_rank() { return world_size() - 1; }
std::string last_name() { return std::to_string(last_rank()); }

template <class Value> Value last_has(Value odd, Value usual) {
  return world_rank() == last_rank() ? odd : usual;
}

std::string on_last(const std::string &operation, const std::string &error) {
  return operation + ": on rank " + last_name() + ", " + error;
}

std::string differs(const std::string &what, const std::string &usual,
                    const std::string &odd) {
  return what + " is " + usual + " on rank 0 but " + odd + " on rank " +
         last_name();
}

void sum_on_world(int count, MPI_Datatype type, MPI_Op op = MPI_SUM) {
  mpi::Allreduce(count, type, op, MPI_COMM_WORLD);
}

/// One int for each rank.
struct Ones {
  Ones() : counts(world_size(), 1), displacements(world_size()) {
    for (int rank = 0; rank < world_size(); ++rank)
      displacements[rank] = 2 * rank;
  }

  mpi::Alltoallv alltoallv_to(const Ones &in) const {
    return {counts.data(),    displacements.data(),    MPI_INT,
            in.counts.data(), in.displacements.data(), MPI_INT,
            MPI_COMM_WORLD};
  }

  std::vector<int> counts;
  std::vector<int> displacements;
};

TEST_F(Collectives, OneRanksBadArgumentStopsAll) {
  EXPECT_ERROR(sum_on_world(last_has(-1, 1), MPI_INT),
               on_last("allreduce", "count is -1"));
  EXPECT_ERROR(sum_on_world(1, last_has(MPI_DATATYPE_NULL, MPI_INT)),
               on_last("allreduce", "datatype is MPI_DATATYPE_NULL"));
  EXPECT_ERROR(sum_on_world(1, MPI_INT, last_has(MPI_OP_NULL, MPI_SUM)),
               on_last("allreduce", "op is MPI_OP_NULL"));
  EXPECT_ERROR(sum_on_world(1, MPI_INT, last_has(MPI_REPLACE, MPI_SUM)),
               on_last("allreduce", "op is for one-sided communication only"));
  EXPECT_ERROR(sum_on_world(1, MPI_DOUBLE, MPI_MINLOC),
               "allreduce: on rank 0, datatype is not committed, or op is not "
               "defined on it");
  const std::string bad_root =
      "root is -5, but the last rank is " + last_name();
  EXPECT_ERROR(mpi::Bcast(1, MPI_INT, last_has(-5, 0), MPI_COMM_WORLD),
               on_last("bcast", bad_root));
  EXPECT_ERROR(
      mpi::Reduce(1, MPI_INT, MPI_SUM, last_has(-5, 0), MPI_COMM_WORLD),
      on_last("reduce", bad_root));
  EXPECT_ERROR(
      mpi::Alltoall(last_has(-2, 1), MPI_INT, 1, MPI_INT, MPI_COMM_WORLD),
      on_last("alltoall", "sendcount is -2"));
  Ones in;
  EXPECT_ERROR(
      mpi::Allgatherv(1, MPI_INT, in.counts.data(),
                      last_has<int *>(nullptr, in.displacements.data()),
                      MPI_INT, MPI_COMM_WORLD),
      on_last("allgatherv",
              "recvcounts or its array of displacements is null"));
  in.counts[0] = last_has(-3, 1);
  EXPECT_ERROR(Ones().alltoallv_to(in),
               on_last("alltoallv", "recvcounts[0] is -3"));
}

TEST_F(Collectives, ReductionsThatDoNotFit) {
  if (world_size() == 1)
    GTEST_SKIP();
  EXPECT_ERROR(sum_on_world(last_has(5, 4), MPI_INT),
               differs("allreduce: count", "4", "5"));
  EXPECT_ERROR(sum_on_world(1, last_has(MPI_DOUBLE, MPI_INT)),
               differs("allreduce: the size of datatype", "4", "8"));
  EXPECT_ERROR(
      sum_on_world(1, last_has(MPI_FLOAT, MPI_INT)),
      on_last("allreduce", "datatype holds other basic types than on rank 0"));
  EXPECT_ERROR(sum_on_world(1, MPI_INT, last_has(MPI_MAX, MPI_SUM)),
               differs("allreduce: op", "MPI_SUM", "MPI_MAX"));
  EXPECT_ERROR(mpi::Reduce(1, MPI_INT, MPI_SUM, last_has(1, 0), MPI_COMM_WORLD),
               differs("reduce: root", "0", "1"));
  EXPECT_ERROR(
      if (last_has(true, false)) mpi::Bcast(1, MPI_INT, 0, MPI_COMM_WORLD);
      else sum_on_world(1, MPI_INT),
      differs(last_has("bcast", "allreduce") + std::string(": the operation"),
              "allreduce", "bcast"));
}

TEST_F(Collectives, TransfersThatDoNotFit) {
  if (world_size() == 1)
    GTEST_SKIP();
  const auto bcast = [](int count, MPI_Datatype type, int root = 0) {
    mpi::Bcast(count, type, root, MPI_COMM_WORLD);
  };
  EXPECT_ERROR(bcast(1, MPI_INT, last_has(1, 0)),
               differs("bcast: root", "0", "1"));
  EXPECT_ERROR(bcast(last_has(1 << 29, 0), MPI_DOUBLE),
               on_last("bcast", "4294967296 bytes are expected from rank 0, "
                                "which sends 0"));
  EXPECT_ERROR(bcast(last_has(1, 2), last_has(MPI_DOUBLE, MPI_FLOAT)),
               on_last("bcast", "8 bytes are expected from rank 0, which sends "
                                "as many of other basic types"));
  const std::string too_long =
      "8 bytes are expected from rank 0, which sends 4";
  EXPECT_ERROR(
      mpi::Alltoall(1, MPI_INT, last_has(2, 1), MPI_INT, MPI_COMM_WORLD),
      on_last("alltoall", too_long));
  Ones in;
  in.counts[0] = last_has(2, 1);
  EXPECT_ERROR(Ones().alltoallv_to(in), on_last("alltoallv", too_long));
  EXPECT_ERROR(mpi::Allgatherv(1, MPI_INT, in.counts.data(),
                               in.displacements.data(), MPI_INT,
                               MPI_COMM_WORLD),
               on_last("allgatherv", too_long));
  in.counts[0] = last_has(3, 1);
  EXPECT_ERROR(Ones().alltoallv_to(in),
               on_last("alltoallv", "the blocks from ranks 0 and 1 overlap"));
}

MPI_Datatype struct_of(MPI_Datatype first, MPI_Datatype second) {
  const std::array lengths{1, 1};
  const std::array<MPI_Aint, 2> offsets{0, 16};
  const std::array types{first, second};
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Type_create_struct(2, lengths.data(), offsets.data(), types.data(),
                         &type);
  return type;
}

TEST_F(Collectives, OnlyTheSequenceOfBasicTypesMustMatch) {
  const auto fits = [](int sendcount, MPI_Datatype sendtype, int recvcount,
                       MPI_Datatype recvtype) {
    return error_of([&] {
             mpi::Alltoall(sendcount, sendtype, recvcount, recvtype,
                           MPI_COMM_SELF);
           }) == "no error";
  };
  MPI_Datatype pair = struct_of(MPI_DOUBLE, MPI_INT);
  MPI_Datatype reversed = struct_of(MPI_INT, MPI_DOUBLE);
  MPI_Datatype nested = struct_of(pair, MPI_DOUBLE_INT);
  EXPECT_TRUE(fits(6, MPI_DOUBLE_INT, 3, nested));
  EXPECT_TRUE(fits(3, MPI_2INT, 2, layouts().triple.type));
  EXPECT_TRUE(fits(12, MPI_PACKED, 1, reversed));
  EXPECT_TRUE(fits(0, MPI_FLOAT, 0, MPI_INT));
  EXPECT_FALSE(fits(3, pair, 3, reversed));
  EXPECT_FALSE(fits(13, MPI_PACKED, 1, reversed));
  for (MPI_Datatype *type : {&pair, &reversed, &nested})
    MPI_Type_free(type);
}

TEST_F(Collectives, AFailedReshapeLeavesThePlanAsItWas) {
  const Ones ones;
  mpi::Alltoallv plan = ones.alltoallv_to(ones);
  Ones in;
  in.counts[0] = last_has(0, 1);
  EXPECT_ERROR(
      plan.reshape(ones.counts.data(), ones.displacements.data(),
                   in.counts.data(), in.displacements.data()),
      on_last("alltoallv", "0 bytes are expected from rank 0, which sends 4"));
  std::vector<int> values(std::size_t{2} * world_size(), world_rank());
  plan(MPI_IN_PLACE, values.data());
  for (int rank = 0; rank < world_size(); ++rank)
    EXPECT_EQ(values[ones.displacements[rank]], rank);
}

TEST_F(Collectives, AsymmetricCountsCannotBeExchangedInPlace) {
  if (world_size() == 1)
    GTEST_SKIP();
  Ones out;
  Ones in;
  out.counts[0] = last_has(2, 1);
  in.counts.back() = world_rank() == 0 ? 2 : 1;
  std::vector<int> values(std::size_t{2} * world_size());
  EXPECT_ERROR(out.alltoallv_to(in)(MPI_IN_PLACE, values.data()),
               "alltoallv: with MPI_IN_PLACE, any two ranks must send each "
               "other as much");
}

TEST_F(Collectives, IntercommunicatorsAreRefused) {
  if (world_size() == 1)
    GTEST_SKIP();
  // It makes its first contact on the bridge, with a tag.
  MPI_Comm bridge = communicators().back();
  const int side = rank_in(bridge) % 2;
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(bridge, side, 0, &half);
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Intercomm_create(half, 0, bridge, 1 - side, 0, &inter);
  EXPECT_ERROR(mpi::Allreduce(1, MPI_INT, MPI_SUM, inter),
               "communicator: intercommunicators are not supported");
  MPI_Comm_free(&inter);
  MPI_Comm_free(&half);
}

TEST_F(Collectives, AMistakenCallDoesNothing) {
  mpi::Allreduce sum(1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  int one = 1;
  int total = 0;
  EXPECT_ERROR(sum.wait(), "allreduce: wait() has no start() before it");
  EXPECT_ERROR(sum(&one, &one), "allreduce: sendbuf and recvbuf overlap: pass "
                                "MPI_IN_PLACE as sendbuf");
  EXPECT_ERROR(sum(nullptr, &one),
               "allreduce: the buffer to send from is null");
  EXPECT_ERROR(sum(&one, MPI_IN_PLACE),
               "allreduce: the buffer to receive into is null or MPI_IN_PLACE");
  sum.start(&one, &total);
  EXPECT_ERROR(sum(&one, &total),
               "allreduce: start() has not been followed by wait()");
  sum.wait();
  EXPECT_EQ(total, world_size());

  mpi::Reduce reduce(1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (world_rank() != 0) {
    EXPECT_ERROR(reduce(MPI_IN_PLACE, &one),
                 "reduce: only the root may pass MPI_IN_PLACE");
  }
  mpi::Alltoall swap(0, MPI_DATATYPE_NULL, 1, MPI_INT, MPI_COMM_SELF);
  EXPECT_ERROR(swap(&one, &total), "alltoall: sendtype was MPI_DATATYPE_NULL, "
                                   "so sendbuf must be MPI_IN_PLACE");
}

TEST_F(Collectives, ACallThatNoAlgorithmHasMemoryForEndsTheJob) {
  if (world_size() > 1)
    GTEST_SKIP() << "it forks";
  // The library's algorithm is left out for a negative extent.
  MPI_Datatype vast = MPI_DATATYPE_NULL;
  MPI_Type_create_resized(MPI_INT, 0, -(MPI_Aint{1} << 59), &vast);
  MPI_Type_commit(&vast);
  mpi::Alltoall plan(2, vast, 2, vast, MPI_COMM_WORLD, "linear");
  int first = 0;
  EXPECT_EXIT(plan(MPI_IN_PLACE, &first), testing::ExitedWithCode(1),
              "alltoall ran out of memory during a call");
  MPI_Type_free(&vast);
}

TEST_F(Collectives, AnOperationFreedPastApolloEndsTheJob) {
  if (world_size() > 1)
    GTEST_SKIP() << "it forks";
#ifdef OPEN_MPI
  MPI_Op op = MPI_OP_NULL;
  MPI_Op_create([](void *, void *, int *, MPI_Datatype *) {}, 1, &op);
  mpi::Allreduce plan(1, MPI_INT, op, MPI_COMM_WORLD, "library");
  PMPI_Op_free(&op);
  int value = 0;
  EXPECT_EXIT(plan(MPI_IN_PLACE, &value), testing::ExitedWithCode(1),
              "the MPI_Op of a reduction's plan has been freed");
#endif
}

TEST_F(Collectives, AnAlgorithmThatWouldBeWrongCannotBeForced) {
  MPI_Op ordered = MPI_OP_NULL;
  MPI_Op_create([](void *, void *, int *, MPI_Datatype *) {}, 0, &ordered);
  const auto is_offered = [&](const Layout &layout, const char *name) {
    return error_of([&] {
             mpi::Allreduce(1, layout.type, ordered, MPI_COMM_WORLD, name);
           }) == "no error";
  };
  const Layouts &all = layouts();
  EXPECT_TRUE(is_offered(all.pair, "library"));
  EXPECT_FALSE(is_offered(*last_has(&all.gapped, &all.pair), "library"));
  MPI_Op_free(&ordered);
}

} // namespace
} // namespace apollo::test
