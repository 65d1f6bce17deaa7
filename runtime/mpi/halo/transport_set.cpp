#include "mpi/halo/transport_set.hpp"

#include "mpi/support/agreement.hpp"

namespace apollo::mpi::detail {

std::shared_ptr<HaloPacking> TransportSet::packing_of(PackingKind kind) {
  auto packing = packings[kind].lock();
  if (!packing)
    packings[kind] = packing = std::make_shared<HaloPacking>(kind, pattern);
  return packing;
}

std::shared_ptr<HaloWindow> TransportSet::window_of(WindowKind kind) {
  KnownWindow &known = kind == WindowKind::shared ? shared : one_sided;
  auto window = known.window.lock();
  if (!window && !known.is_refused)
    known.window = window = HaloWindow::open(kind, comm, pattern);
  known.is_refused = !window;
  return window;
}

bool TransportSet::prepare(std::size_t index) {
  Prepared &own = prepared[index];
  ++own.users;
  if (!own.rounds.empty() || pattern.shifts.empty())
    return true;
  const HaloImplementation &implementation = implementation_table()[index];
  const auto window =
      implementation.window ? window_of(*implementation.window) : nullptr;
  if (implementation.window && !window)
    return false;
  // A rank that runs out of memory must not miss a collective, which includes
  // freeing the window.
  Rounds rounds;
  const auto add = [&](const Round &round) {
    rounds.push_back(implementation.make_transport(
        {pattern, round, packing_of(implementation.packing), window}));
  };
  if (!has_memory_everywhere(comm.handle(), [&] {
        if (implementation.rounds == RoundKind::all_shifts)
          return add(pattern.shifts);
        for (const Shift &shift : pattern.shifts)
          add({shift});
      }))
    return false;
  for (const auto &transport : rounds)
    if (!transport->connect())
      return false;
  own.rounds = std::move(rounds);
  return true;
}

void TransportSet::release(std::size_t index) {
  if (--prepared[index].users == 0)
    prepared[index].rounds.clear();
}

void TransportSet::begin(std::size_t index, HaloField field) {
  if (!prepared[index].rounds.empty())
    prepared[index].rounds.front()->begin(field);
}

void TransportSet::finish(std::size_t index, HaloField field) {
  const auto &rounds = prepared[index].rounds;
  for (std::size_t i = 0; i < rounds.size(); ++i) {
    if (i != 0)
      rounds[i]->begin(field);
    rounds[i]->finish(field);
  }
}

} // namespace apollo::mpi::detail
