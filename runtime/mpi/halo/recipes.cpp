#include "mpi/halo/recipes.hpp"

namespace apollo::mpi::detail {
namespace {

// Each guess is a factor on the expected cost.

struct PartnersValue {
  const char *name;
  bool is_all_at_once;
  double guess;
};

struct PackingValue {
  const char *name;
  PackingKind kind;
  double guess;
};

struct PrimitiveValue {
  const char *name;
  std::unique_ptr<Transport> (*make)(TransportParts);
  double guess;
  std::vector<PartnersValue> partners;
  std::vector<PackingValue> packings;
  std::optional<WindowKind> window = std::nullopt;
};

std::vector<PrimitiveValue> primitive_values() {
  const PartnersValue aao{"aao", true, 1};
  const PartnersValue pair{"pair", false, 1.2};
  const PackingValue hand{"hand", PackingKind::by_hand, 1};
  const PackingValue datatype{"datatype", PackingKind::datatype, 1.1};
  const PackingValue pack{"pack", PackingKind::mpi_pack, 1.2};
  const std::vector<PackingValue> any{hand, datatype, pack};
  const WindowKind rma = WindowKind::one_sided;
  return {
      {"isend_irecv", make_isend_irecv, 1, {aao, pair}, any},
      {"send_irecv", make_send_irecv, 1.1, {aao, pair}, any},
      {"send_recv", make_send_recv, 1.3, {pair}, any},
      {"sendrecv", make_sendrecv, 1, {pair}, any},
      {"fence_put", make_fence_put, 1.3, {aao, pair}, {datatype}, rma},
      {"fence_get", make_fence_get, 1.3, {aao, pair}, {datatype}, rma},
      {"post_put", make_post_put, 1.1, {aao, pair}, {datatype}, rma},
      {"post_get", make_post_get, 1.1, {aao, pair}, {datatype}, rma},
      {"persistent", make_persistent, 1, {aao}, {hand, datatype}},
      {"neighbor", make_neighbourhood, 1.2, {aao}, {hand, datatype}},
      {"shared", make_shared_memory, 0.5, {aao}, {hand}, WindowKind::shared}};
}

std::vector<HaloRecipe> combine_attributes() {
  std::vector<HaloRecipe> recipes;
  for (const PrimitiveValue &primitive : primitive_values())
    for (const PartnersValue &partners : primitive.partners)
      for (const PackingValue &packing : primitive.packings)
        recipes.push_back({{std::string(primitive.name) + "-" + partners.name +
                                "-" + packing.name,
                            {primitive.name, partners.name, packing.name},
                            primitive.guess * partners.guess * packing.guess},
                           primitive.make,
                           primitive.window,
                           packing.kind,
                           partners.is_all_at_once});
  return recipes;
}

} // namespace

const std::vector<HaloRecipe> &halo_recipes() {
  static const std::vector<HaloRecipe> recipes = combine_attributes();
  return recipes;
}

} // namespace apollo::mpi::detail
