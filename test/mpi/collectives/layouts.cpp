#include "mpi/collectives/layouts.hpp"

#include "mpi/support/lifetime.hpp"
#include "mpi/support/world.hpp"

namespace apollo::test {

const Layouts &layouts() {
  static Layouts all;
  static const mpi::detail::Cleanup cleanup([] {
    for (Layout *layout : all.derived())
      MPI_Type_free(&layout->type);
  });
  return all;
}

const Layout *layout_of(MPI_Datatype type) {
  const Layouts &all = layouts();
  for (const Layout *layout :
       {&all.plain, &all.gapped, &all.padded, &all.pair, &all.swapped,
        &all.triple, &all.column, &all.backwards})
    if (layout->type == type)
      return layout;
  return nullptr;
}

Array::Array(const Layout &layout, int elements) : layout(&layout) {
  constexpr int margin = 16;
  const int reach = elements * layout.extent;
  const int highest =
      *std::max_element(layout.positions.begin(), layout.positions.end());
  origin = margin + std::max(0, -reach);
  storage.assign(origin + std::max(0, reach) + highest + margin,
                 -1 - world_rank());
}

const std::vector<MPI_Comm> &communicators() {
  static const std::vector<MPI_Comm> all = [] {
    std::vector<MPI_Comm> made;
    for (int size = std::min(5, world_size()); size <= world_size(); ++size) {
      MPI_Comm comm = MPI_COMM_NULL;
      MPI_Comm_split(MPI_COMM_WORLD, world_rank() < size ? 0 : MPI_UNDEFINED,
                     -world_rank(), &comm);
      if (comm != MPI_COMM_NULL)
        made.push_back(comm);
    }
    return made;
  }();
  return all;
}

void Collectives::SetUp() {
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
            &wildcard_receive);
}

void Collectives::TearDown() {
  constexpr int tag = 77;
  const int sent = 12345;
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Send(&sent, 1, MPI_INT, world_rank(), tag, MPI_COMM_WORLD);
  MPI_Status status;
  MPI_Wait(&wildcard_receive, &status);
  EXPECT_EQ(status.MPI_TAG, tag);
  EXPECT_EQ(received, sent);
}

} // namespace apollo::test
