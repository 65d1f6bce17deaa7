#include "mpi/collectives/accumulator.hpp"

namespace apollo::mpi::detail::collectives {

Accumulator::Accumulator(Schedule &schedule, const Operands &operands,
                         const Block &spare, const std::vector<int> &peers)
    : schedule(schedule), own(operands.own),
      places{operands.result, spare.part(0, own.count)}, order(operands.order) {
  if (own.is_at(operands.result))
    place = 0;
  if (order == Order::by_rank)
    moves_left = static_cast<int>(
        std::count_if(peers.begin(), peers.end(),
                      [&](int peer) { return peer > schedule.rank; }));
}

void Accumulator::add(int peer) {
  const Block mine = value();
  const bool peer_is_right =
      order == Order::by_rank ? peer > schedule.rank : !place;
  const int here = place.value_or(moves_left % 2);
  const int there = 1 - here;
  schedule.receive(places[there], peer);
  if (peer_is_right) {
    schedule.wait();
    schedule.combine(mine, places[there]);
    place = there;
    --moves_left;
  } else {
    schedule.copy(mine, places[here]);
    schedule.wait();
    schedule.combine(places[there], places[here]);
    place = here;
  }
}

} // namespace apollo::mpi::detail::collectives
