#include "mpi/halo/implementations.hpp"

#include "mpi/halo/neighbourhood.hpp"
#include "mpi/halo/one_sided.hpp"
#include "mpi/halo/persistent.hpp"
#include "mpi/halo/shared_memory.hpp"

namespace apollo::mpi::detail {
namespace {

/// The value of an attribute, with its factor on the expected cost.
template <class Kind> struct AttributeValue {
  std::string name;
  Kind kind;
  double cost;
};

using Partners = AttributeValue<RoundKind>;
using Packing = AttributeValue<PackingKind>;

struct Primitive {
  std::string name;
  TransportFactory make;
  double cost;
  std::vector<Partners> partners;
  std::vector<Packing> packings;
  std::optional<WindowKind> window = std::nullopt;
};

template <class Kind>
std::unique_ptr<Transport> make(const TransportParts &parts) {
  return std::make_unique<Kind>(parts);
}

std::vector<Primitive> primitives() {
  const Partners aao{"aao", RoundKind::all_shifts, 1};
  const Partners pair{"pair", RoundKind::one_shift, 1.2};
  const Packing hand{"hand", PackingKind::by_hand, 1};
  const Packing datatype{"datatype", PackingKind::datatype, 1.1};
  const Packing pack{"pack", PackingKind::mpi_pack, 1.2};
  const std::vector<Packing> any{hand, datatype, pack};
  const std::vector<Partners> both{aao, pair};
  const WindowKind rma = WindowKind::one_sided;
  return {
      {"isend_irecv", make<PostedReceives<SendCall::isend>>, 1, both, any},
      {"send_irecv", make<PostedReceives<SendCall::send>>, 1.1, both, any},
      {"send_recv", make<BlockingShift<SendCall::send>>, 1.3, {pair}, any},
      {"sendrecv", make<BlockingShift<SendCall::sendrecv>>, 1, {pair}, any},
      {"fence_put", make<Put<FenceEpochs>>, 1.3, both, {datatype}, rma},
      {"fence_get", make<Get<FenceEpochs>>, 1.3, both, {datatype}, rma},
      {"post_put", make<Put<PostEpochs>>, 1.1, both, {datatype}, rma},
      {"post_get", make<Get<PostEpochs>>, 1.1, both, {datatype}, rma},
      {"persistent", make<PersistentRequests>, 1, {aao}, {hand, datatype}},
      {"neighbor", make<NeighbourhoodCollective>, 1.2, {aao}, {hand, datatype}},
      {"shared", make<SharedMemory>, 0.5, {aao}, {hand}, WindowKind::shared}};
}

std::vector<HaloImplementation> combine_attributes() {
  std::vector<HaloImplementation> table;
  for (const Primitive &primitive : primitives())
    for (const Partners &partners : primitive.partners)
      for (const Packing &packing : primitive.packings)
        table.push_back(
            {{primitive.name + "-" + partners.name + "-" + packing.name,
              {primitive.name, partners.name, packing.name},
              primitive.cost * partners.cost * packing.cost},
             primitive.make,
             primitive.window,
             packing.kind,
             partners.kind});
  return table;
}

} // namespace

const std::vector<HaloImplementation> &implementation_table() {
  static const std::vector<HaloImplementation> table = combine_attributes();
  return table;
}

} // namespace apollo::mpi::detail
