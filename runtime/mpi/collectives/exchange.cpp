#include "mpi/collectives/exchange.hpp"

#include <array>

namespace apollo::mpi::detail::collectives {

void Exchange::agree_on(Blocks sent, Blocks received) {
  std::vector<Signature> offered(ranks);
  bool is_lopsided = false;
  for (int peer = 0; peer < ranks; ++peer) {
    offered[peer] = sent_element.times(sent[peer].count);
    is_lopsided = is_lopsided || sent[peer].bytes() != received[peer].bytes();
  }
  std::vector<Signature> arriving(ranks);
  MPI_Alltoall(offered.data(), sizeof(Signature), MPI_BYTE, arriving.data(),
               sizeof(Signature), MPI_BYTE, comm);
  require_fit(received, arriving);

  // No rank knows the others' counts, so the busiest one gives the size.
  std::array<std::int64_t, 2> greatest{
      std::max(bytes_of(sent), bytes_of(received)), is_lopsided};
  MPI_Allreduce(MPI_IN_PLACE, greatest.data(), 2, MPI_INT64_T, MPI_MAX, comm);
  outgoing = std::move(sent);
  set_blocks(span_of(outgoing), std::move(received));
  own_shape.bytes = greatest[0];
  own_shape.in_place_fault =
      greatest[1] != 0
          ? "with MPI_IN_PLACE, any two ranks must send each other as much"
          : nullptr;
}

std::vector<Algorithm> Exchange::own_algorithms() const {
  std::vector<Algorithm> all{{Method::linear},
                             {Method::shifted_pairs, 0, ranks <= 2},
                             {Method::xor_pairs}};
  for (const int batch : {2, 8, 32})
    all.push_back({Method::batched, batch, batch >= ranks - 1});
  return all;
}

void Exchange::write(Program &program, const Algorithm &algorithm,
                     bool is_in_place) const {
  const Blocks sent = is_in_place ? set_aside(program) : outgoing;
  if (algorithm.method == Method::xor_pairs)
    pair_by_xor(program, sent);
  else if (algorithm.method == Method::batched)
    shift(program, sent, algorithm.portion);
  else
    shift(program, sent, algorithm.method == Method::linear ? ranks : 1);
}

/// Copies what is to be sent out of the way of what will arrive.
Blocks Exchange::set_aside(Program &program) const {
  const MPI_Aint origin = program.reserve(own_shape.received);
  Blocks copies = incoming;
  for (int peer = 0; peer < ranks; ++peer) {
    if (peer == rank)
      continue;
    copies[peer].buffer = Buffer::scratch;
    copies[peer].offset += origin;
    program.copy(incoming[peer], copies[peer]);
  }
  return copies;
}

/// In each round, has `batch` messages under way in each direction.
void Exchange::shift(Program &program, const Blocks &sent, int batch) const {
  int first = 1;
  do {
    const int end = std::min(first + batch, ranks);
    for (int step = first; step < end; ++step)
      program.receive(incoming[shifted(-step)], shifted(-step));
    for (int step = first; step < end; ++step)
      program.send(sent[shifted(step)], shifted(step));
    if (first == 1)
      program.copy(sent[rank], incoming[rank]);
    program.wait();
    first = end;
  } while (first < ranks);
}

/// Unless the ranks are a power of two, some sit a round out.
void Exchange::pair_by_xor(Program &program, const Blocks &sent) const {
  int rounds = 1;
  while (rounds < ranks)
    rounds *= 2;
  program.copy(sent[rank], incoming[rank]);
  for (int round = 1; round < rounds; ++round) {
    const int peer = rank ^ round;
    if (peer >= ranks)
      continue;
    program.receive(incoming[peer], peer);
    program.send(sent[peer], peer);
    program.wait();
  }
}

} // namespace apollo::mpi::detail::collectives
