#include "mpi/halo/implementations.hpp"

#include "mpi/support/agreement.hpp"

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
  KnownWindow &known = windows[static_cast<std::size_t>(kind)];
  auto window = known.window.lock();
  if (!window && !known.is_refused)
    known.window = window = HaloWindow::open(kind, comm, pattern);
  known.is_refused = !window;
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
  // A rank that runs out of memory must not miss a collective, which includes
  // freeing the window.
  Rounds rounds;
  const bool has_memory = has_memory_for([&] {
    for (const Round &round : rounds_of(pattern, recipe.is_all_at_once))
      rounds.push_back(recipe.make_transport(
          {pattern, round, packing_of(recipe.packing), window}));
  });
  if (!holds_everywhere(comm.handle(), has_memory))
    return false;
  for (const auto &transport : rounds)
    if (!transport->connect())
      return false;
  own.rounds = std::move(rounds);
  return true;
}

void HaloImplementations::release(std::size_t index) {
  if (--prepared[index].users == 0)
    prepared[index].rounds.clear();
}

bool HaloImplementations::has_mpi_window() const {
  return !windows[static_cast<std::size_t>(WindowKind::one_sided)]
              .window.expired();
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
