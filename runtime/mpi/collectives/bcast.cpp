#include "mpi/collectives/plan.hpp"
#include "mpi/collectives/tree.hpp"
#include "mpi/collectives/type_signature.hpp"

#include <numeric>

namespace apollo::mpi {
namespace detail::collectives {
namespace {

class BcastOperation final : public Operation {
public:
  BcastOperation(int count, MPI_Datatype datatype, int root, MPI_Comm original)
      : Operation("bcast", original), root(root) {
    check({count_error("count", count), type_error("datatype", datatype)});
    check_root(root);
    const TypeSignature own = TypeSignature::of(datatype).times(count);
    check({own.mismatch(broadcast_value(comm, own, root), root)});

    const int per_unit = own.bytes == 0 ? 1 : elements_per_unit(datatype);
    unit = Datatype::contiguous(per_unit, datatype);
    data = {Buffer::receive, 0, own.bytes == 0 ? 0 : count / per_unit, &unit};
    if (rank == root)
      layout.sent = data.range();
    else
      layout.set_result({data});
    tag = unit.has_gaps(data.count) ? "with gaps" : "";
    layout.in_place_error = "the buffer is MPI_IN_PLACE";
    layout.bytes = data.bytes();
    avoid_library_if_extent_is_negative(unit);
  }

  std::vector<Algorithm> own_algorithms() const override {
    const auto build = [this](Schedule &schedule, TreeShape shape, int kib) {
      tree_bcast(schedule, {shape, kib, root, Order::any}, data);
    };
    return tree_algorithms(ranks, layout.bytes, build);
  }

  void call_library(const void *, void *buffer,
                    MPI_Request *request) const override {
    call<MPI_Bcast, MPI_Ibcast>(request, buffer, data.count, unit.handle(),
                                root);
  }

private:
  /// Ranks may count the same data in elements of different sizes. A unit is
  /// whole elements on all of them, so that their segments match. The library
  /// gets units too, as Open MPI would cut its own segments by the element.
  int elements_per_unit(MPI_Datatype datatype) const {
    const MPI_Count size = Datatype(datatype).size();
    std::vector<MPI_Count> sizes(ranks);
    MPI_Allgather(&size, 1, MPI_COUNT, sizes.data(), 1, MPI_COUNT, comm);
    return static_cast<int>(std::accumulate(sizes.begin(), sizes.end(), size,
                                            std::lcm<MPI_Count, MPI_Count>) /
                            size);
  }

  int root;
  Datatype unit;
  Block data;
};

} // namespace
} // namespace detail::collectives

using namespace detail::collectives;

Bcast::Bcast(int count, MPI_Datatype datatype, int root, MPI_Comm comm,
             const std::string &implementation)
    : Collective(make_plan<BcastOperation>(implementation, count, datatype,
                                           root, comm)) {}

} // namespace apollo::mpi
