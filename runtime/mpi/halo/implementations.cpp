#include "mpi/halo/implementations.hpp"

#include <numeric>

namespace apollo::mpi::detail {
namespace {

std::vector<Round> rounds_of(const HaloPattern &pattern, bool is_all_at_once) {
  Round all(pattern.shifts.size());
  std::iota(all.begin(), all.end(), 0);
  if (is_all_at_once)
    return {all};
  std::vector<Round> rounds;
  rounds.reserve(all.size());
  for (const std::size_t shift : all)
    rounds.push_back({shift});
  return rounds;
}

} // namespace

HaloImplementations::HaloImplementations(Communicator &comm,
                                         const HaloPattern &pattern)
    : comm(comm), pattern(pattern), prepared(halo_recipes().size()) {}

std::shared_ptr<HaloPacking> HaloImplementations::packing_of(PackingKind kind) {
  auto packing = packings[kind].lock();
  if (!packing)
    packings[kind] = packing = std::make_shared<HaloPacking>(kind, pattern);
  return packing;
}

std::shared_ptr<HaloWindow> HaloImplementations::window_of(WindowKind kind) {
  auto window = windows[kind].lock();
  if (!window && !is_refused[kind])
    windows[kind] = window = HaloWindow::open(kind, comm, pattern);
  is_refused[kind] = !window;
  return window;
}

bool HaloImplementations::prepare(std::size_t index) {
  Prepared &own = prepared[index];
  ++own.users;
  if (!own.rounds.empty() || pattern.shifts.empty())
    return true;
  const HaloRecipe &recipe = halo_recipes()[index];
  const auto window = recipe.window ? window_of(*recipe.window) : nullptr;
  if (recipe.window && !window)
    return false;
  for (const Round &round : rounds_of(pattern, recipe.is_all_at_once))
    own.rounds.push_back(recipe.make_transport(
        {pattern, round, packing_of(recipe.packing), window}));
  return true;
}

void HaloImplementations::release(std::size_t index) {
  if (--prepared[index].users == 0)
    prepared[index].rounds.clear();
}

void HaloImplementations::begin(std::size_t index, HaloField field) {
  if (!prepared[index].rounds.empty())
    prepared[index].rounds.front()->begin(field);
}

void HaloImplementations::finish(std::size_t index, HaloField field) {
  const auto &rounds = prepared[index].rounds;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    if (i != 0)
      rounds[i]->begin(field);
    rounds[i]->finish(field);
  }
}

} // namespace apollo::mpi::detail
