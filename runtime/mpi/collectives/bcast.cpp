#include "mpi/collectives/arguments.hpp"
#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/signature.hpp"
#include "mpi/collectives/tree.hpp"
#include "mpi/support/agreement.hpp"

#include <apollo/mpi/collectives.hpp>

#include <numeric>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

class BcastOperation final : public Operation {
public:
  BcastOperation(const Communicator &communicator, const std::string &name,
                 int count, MPI_Datatype datatype, int root)
      : Operation(communicator, name), root(root),
        per_unit(elements_per_unit(count, datatype)),
        unit(ElementType::group(per_unit, datatype)),
        data{Buffer::receive, 0, unit.size() == 0 ? 0 : count / per_unit,
             &unit} {
    (rank == root ? own_shape.sent : own_shape.received) = data.span();
    own_shape.is_filled = !unit.has_gaps(data.count);
    own_shape.in_place_fault = "the buffer is MPI_IN_PLACE";
    own_shape.bytes = data.bytes();
    avoid_library_if_backwards(unit);
  }

  std::vector<Algorithm> own_algorithms() const override {
    return tree_algorithms(ranks, own_shape.bytes);
  }

  std::string tag() const override {
    return unit.has_gaps(data.count) ? "with gaps" : "";
  }

  std::vector<Block> result_blocks() const override { return {data}; }

  void write(Program &program, const Algorithm &algorithm,
             bool) const override {
    Tree(algorithm, Order::any, root, rank, ranks).broadcast(program, data);
  }

  void call_library(const void *, void *buffer,
                    MPI_Request *request) const override {
    if (request == nullptr)
      MPI_Bcast(buffer, data.count, unit.handle(), root, comm);
    else
      MPI_Ibcast(buffer, data.count, unit.handle(), root, comm, request);
  }

private:
  void check(int count, MPI_Datatype datatype) const {
    raise_any_fault(comm, name(),
                    first_fault({count_fault("count", count),
                                 type_fault("datatype", datatype),
                                 root_fault(root, ranks)}));
    require_same(comm, name(), {{"root", root}});
    const Signature expected = Signature::of(datatype).times(count);
    Signature sent = expected;
    MPI_Bcast(&sent, sizeof sent, MPI_BYTE, root, comm);
    raise_any_fault(comm, name(), expected.mismatch(sent, root));
  }

  /// Ranks may count the same data in elements of different sizes. A unit is
  /// whole elements on all of them, so that their segments match. The library
  /// gets units too, as Open MPI would cut its own segments by the element.
  int elements_per_unit(int count, MPI_Datatype datatype) const {
    check(count, datatype);
    const MPI_Count size = ElementType::borrow(datatype).size();
    if (count * size == 0)
      return 1;
    std::vector<MPI_Count> sizes(ranks);
    MPI_Allgather(&size, 1, MPI_COUNT, sizes.data(), 1, MPI_COUNT, comm);
    return static_cast<int>(std::accumulate(sizes.begin(), sizes.end(), size,
                                            std::lcm<MPI_Count, MPI_Count>) /
                            size);
  }

  int root;
  int per_unit;
  ElementType unit;
  Block data;
};

} // namespace
} // namespace detail::collectives

Bcast::Bcast(int count, MPI_Datatype datatype, int root, MPI_Comm comm,
             const std::string &implementation)
    : Collective(
          detail::collectives::make_plan<detail::collectives::BcastOperation>(
              "bcast", comm, implementation, count, datatype, root)) {}

} // namespace apollo::mpi
