// Bcast, allgatherv, alltoall and alltoallv.
#include "mpi/collectives/names.hpp"
#include "mpi/support/world.hpp"

#include <apollo/mpi/collectives.hpp>

#include <functional>

namespace apollo::test {
namespace {

void check_bcast(const Names &names, const Layout &layout, int ints, int root,
                 MPI_Comm comm = MPI_COMM_WORLD) {
  const int count = ints / layout.ints();
  Array right(layout, count);
  for (int i = 0; i < ints; ++i)
    right[i] = value_of(root, 0, i, 0);
  for (const std::string &name : names) {
    mpi::Bcast plan(count, layout.type, root, comm, name);
    for (const Call &call : {all_calls[0], all_calls[2]}) {
      Array data = rank_in(comm) == root ? right : Array(layout, count);
      call(plan, data.data());
      EXPECT_TRUE(data == right)
          << name << ", " << call << ", " << count << " " << layout << ", root "
          << root << " of " << size_of(comm);
    }
  }
}

/// Neighbouring ranks count in ones, twos and threes.
const Layout &layout_of_rank(int rank) {
  const Layouts &all = layouts();
  return *std::array{&all.triple, &all.gapped, &all.plain}[rank % 3];
}

TEST_F(Collectives, BcastFromEveryRoot) {
  for (int root = 0; root < world_size(); ++root)
    check_bcast(trees, layouts().plain, 3, root);
}

TEST_F(Collectives, BcastOnAnyRanks) {
  for (MPI_Comm comm : communicators())
    check_bcast(trees, layouts().gapped, 10, size_of(comm) / 2, comm);
  check_bcast(trees, layout_of_rank(world_rank()), 0, 0);
}

TEST_F(Collectives, BcastInSegments) {
  const int root = world_size() - 1;
  check_bcast(segmented_trees, layout_of_rank(world_rank()), 6 * 20001, root);
  check_bcast(segmented_trees, layouts().column, 5000, root);
  check_bcast(own(segmented_trees),
              world_rank() == root ? layouts().triple : layouts().backwards,
              6000, root);
  check_bcast(longer_segments, layouts().plain, 17000, root);
}

enum class Kind : std::uint8_t { allgatherv, alltoall, alltoallv };

struct TransferCase {
  Kind kind;
  const Layout &send;
  const Layout &receive;
  /// How many ints one rank sends another.
  std::function<int(int, int)> ints;
  bool is_symmetric = true;
  MPI_Comm comm = MPI_COMM_WORLD;
};

/// A buffer with a block for each rank. Those of the v operations lie in
/// reverse order, some with gaps, and begin before the buffer's address.
struct Side {
  Side(const TransferCase &test, bool is_sending)
      : layout(is_sending ? test.send : test.receive),
        counts(size_of(test.comm)), displacements(counts) {
    const int rank = rank_in(test.comm);
    const int ranks = size_of(test.comm);
    const bool is_regular = test.kind == Kind::alltoall;
    before = is_regular ? 0 : 2;
    for (int i = 0; i < ranks; ++i) {
      const int peer =
          is_regular || i < ranks / 2 ? i : ranks - 1 - i + ranks / 2;
      counts[peer] =
          (is_sending ? test.ints(rank, peer) : test.ints(peer, rank)) /
          layout.ints();
      displacements[peer] = elements - before;
      elements += counts[peer] + (!is_regular && i % 3 == 2 ? 1 : 0);
    }
  }

  Array blank() const { return {layout, elements}; }
  int *address(Array &array) const {
    return array.data() + std::ptrdiff_t{before} * layout.extent;
  }
  void fill(Array &array, int peer, int from, int to, int call) const {
    const int first = (displacements[peer] + before) * layout.ints();
    for (int i = 0; i < counts[peer] * layout.ints(); ++i)
      array[first + i] = value_of(from, to, i, call);
  }

  const Layout &layout;
  std::vector<int> counts;
  std::vector<int> displacements;
  int before;
  int elements = 0;
};

template <class Plan>
void check_call(Plan &plan, const TransferCase &test, const Call &call) {
  const Side out(test, true);
  const Side in(test, false);
  const int rank = rank_in(test.comm);
  const bool gathers = test.kind == Kind::allgatherv;
  Array sent = out.blank();
  Array received = in.blank();
  Array right = in.blank();
  for (int peer = 0; peer < size_of(test.comm); ++peer) {
    in.fill(right, peer, peer, gathers ? 0 : rank, call.number);
    out.fill(sent, peer, rank, gathers ? 0 : peer, call.number);
    if (call.is_in_place && (!gathers || peer == rank))
      in.fill(received, peer, rank, gathers ? 0 : peer, call.number);
  }
  const Array unchanged = sent;
  // The block for rank 0 comes first, and is all that an allgatherv sends.
  const void *source = gathers ? sent.data() : out.address(sent);
  call(plan, call.is_in_place ? MPI_IN_PLACE : source, in.address(received));
  EXPECT_TRUE(received == right && sent == unchanged)
      << plan.choice().implementation << ", " << call << ", " << test.send
      << " to " << test.receive << ", " << in.elements << " elements from "
      << size_of(test.comm);
}

template <class Plan>
void check_all_calls(Plan plan, const TransferCase &test) {
  for (const Call &call : all_calls)
    if (test.is_symmetric || !call.is_in_place)
      check_call(plan, test, call);
}

mpi::Allgatherv allgatherv_of(const TransferCase &test,
                              const std::string &name) {
  const Side in(test, false);
  return {Side(test, true).counts[0],
          test.send.type,
          in.counts.data(),
          in.displacements.data(),
          test.receive.type,
          test.comm,
          name};
}

mpi::Alltoallv alltoallv_of(const TransferCase &test, const std::string &name) {
  const Side out(test, true);
  const Side in(test, false);
  return {out.counts.data(),
          out.displacements.data(),
          test.send.type,
          in.counts.data(),
          in.displacements.data(),
          test.receive.type,
          test.comm,
          name};
}

void check_transfer(const Names &names, const TransferCase &test) {
  const int ints = test.ints(0, 0);
  for (const std::string &name : names) {
    if (test.kind == Kind::allgatherv)
      check_all_calls(allgatherv_of(test, name), test);
    else if (test.kind == Kind::alltoallv)
      check_all_calls(alltoallv_of(test, name), test);
    else
      check_all_calls(mpi::Alltoall(ints / test.send.ints(), test.send.type,
                                    ints / test.receive.ints(),
                                    test.receive.type, test.comm, name),
                      test);
  }
}

/// Each gives some blocks no ints.
std::function<int(int, int)> uneven(Kind kind, int scale) {
  return [=](int from, int to) {
    if (kind == Kind::alltoall)
      return scale;
    return scale * ((from + (kind == Kind::alltoallv ? to : 0) + 2) % 4);
  };
}

void check_layouts(const Names &names, Kind kind) {
  const Layouts &all = layouts();
  for (MPI_Comm comm : communicators())
    check_transfer(names,
                   {kind, all.plain, all.plain, uneven(kind, 3), true, comm});
  check_transfer(names, {kind, all.plain, all.plain, uneven(kind, 0)});
  check_transfer(names, {kind, all.gapped, all.gapped, uneven(kind, 1200)});
  check_transfer(names, {kind, all.swapped, all.pair, uneven(kind, 4)});
  check_transfer(names, {kind, all.triple, all.column, uneven(kind, 6)});
  check_transfer(own(names), {kind, all.plain, all.backwards, uneven(kind, 6)});
}

TransferCase unlike_ranks(Kind kind) {
  return {kind, layout_of_rank(world_rank() + 1), layout_of_rank(world_rank()),
          uneven(kind, 12)};
}

TEST_F(Collectives, Allgatherv) {
  check_layouts(world_size() == 1 ? own(allgathers) : allgathers,
                Kind::allgatherv);
  check_transfer(own(allgathers), unlike_ranks(Kind::allgatherv));
}

TEST_F(Collectives, Alltoall) {
  check_layouts(alltoalls, Kind::alltoall);
  check_transfer(alltoalls, unlike_ranks(Kind::alltoall));
}

TEST_F(Collectives, AlltoallOfPlainInts) {
  check_transfer(alltoalls, {Kind::alltoall, layouts().plain, layouts().plain,
                             uneven(Kind::alltoall, 3)});
}

TEST_F(Collectives, Alltoallv) {
  check_layouts(alltoalls, Kind::alltoallv);
  check_transfer(alltoalls, unlike_ranks(Kind::alltoallv));
  const auto upwards = [](int from, int to) { return from < to ? 5 + to : 0; };
  check_transfer(alltoalls, {Kind::alltoallv, layouts().plain, layouts().plain,
                             upwards, false});
}

TEST_F(Collectives, ReshapedPlansUseTheNewCounts) {
  const Layout &layout = layouts().gapped;
  for (const std::string name : {world_size() > 1 ? "library" : "", "linear"}) {
    TransferCase gather{Kind::allgatherv, layout, layout,
                        uneven(Kind::allgatherv, 2)};
    TransferCase spread{Kind::alltoallv, layout, layout,
                        uneven(Kind::alltoallv, 2)};
    mpi::Allgatherv gatherer = allgatherv_of(gather, name);
    mpi::Alltoallv spreader = alltoallv_of(spread, name);
    for (const int scale : {100, 104, 0, 600}) {
      const Call &call = all_calls[scale == 0 ? 2 : 1];
      gather.ints = uneven(gather.kind, scale);
      const Side gathered(gather, false);
      gatherer.reshape(Side(gather, true).counts[0], gathered.counts.data(),
                       gathered.displacements.data());
      check_call(gatherer, gather, call);

      spread.ints = uneven(spread.kind, scale);
      const Side both(spread, false);
      spreader.reshape(both.counts.data(), both.displacements.data(),
                       both.counts.data(), both.displacements.data());
      check_call(spreader, spread, call);
    }
  }
}

} // namespace
} // namespace apollo::test
