#include "mpi/collectives/fold.hpp"

namespace apollo::mpi::detail::collectives {

Fold::Fold(Program &program, const Block &own, const Block &result,
           const Block &spare, Order order, int rank,
           const std::vector<int> &peers)
    : program(program), own(own), places{result, spare}, order(order),
      rank(rank) {
  if (own.is_at(result))
    place = 0;
  if (order == Order::by_rank)
    moves_left = static_cast<int>(std::count_if(
        peers.begin(), peers.end(), [&](int peer) { return peer > rank; }));
}

void Fold::take(int peer) {
  const Block mine = value();
  const bool peer_is_right = order == Order::by_rank ? peer > rank : !place;
  const int here = place.value_or(moves_left % 2);
  const int there = 1 - here;
  program.receive(places[there], peer);
  if (peer_is_right) {
    program.wait();
    program.combine(mine, places[there]);
    place = there;
    --moves_left;
  } else {
    program.copy(mine, places[here]);
    program.wait();
    program.combine(places[there], places[here]);
    place = here;
  }
}

} // namespace apollo::mpi::detail::collectives
