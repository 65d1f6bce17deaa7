#include "mpi/collectives/exchange.hpp"

#include <algorithm>
#include <array>

namespace apollo::mpi::detail::collectives {

void Exchange::agree_on(Blocks sent, Blocks received) {
  std::vector<Signature> offered(ranks);
  bool is_lopsided = false;
  int partners = 0;
  for (int peer = 0; peer < ranks; ++peer) {
    offered[peer] = sent_element.times(sent[peer].count);
    is_lopsided = is_lopsided || sent[peer].bytes() != received[peer].bytes();
    if (peer != rank && sent[peer].bytes() + received[peer].bytes() != 0)
      ++partners;
  }
  std::vector<Signature> arriving(ranks);
  MPI_Alltoall(offered.data(), sizeof(Signature), MPI_BYTE, arriving.data(),
               sizeof(Signature), MPI_BYTE, comm);
  require_fit(received, arriving);

  // No rank knows the others' counts, so the busiest one gives the size.
  std::array<std::int64_t, 3> greatest{
      std::max(bytes_of(sent), bytes_of(received)), is_lopsided, partners};
  MPI_Allreduce(MPI_IN_PLACE, greatest.data(), 3, MPI_INT64_T, MPI_MAX, comm);
  outgoing = std::move(sent);
  set_blocks(span_of(outgoing), std::move(received));
  own_shape.bytes = greatest[0];
  most_partners = static_cast<int>(greatest[2]);
  own_shape.in_place_fault =
      greatest[1] != 0
          ? "with MPI_IN_PLACE, any two ranks must send each other as much"
          : nullptr;
}

std::vector<Algorithm> Exchange::own_algorithms() const {
  const auto guess = [&](int batch) {
    const int rounds = std::max(most_partners / batch, 1);
    return guess_for_series(rounds, own_shape.bytes / rounds, own_shape.bytes,
                            ranks);
  };
  std::vector<Algorithm> all{{Method::linear},
                             {Method::shifted_pairs, 0, ranks <= 2, guess(1)},
                             {Method::xor_pairs, 0, false, guess(1)}};
  for (const int batch : {2, 8, 32})
    all.push_back({Method::batched, batch, batch >= ranks - 1, guess(batch)});
  // The first may have to run in the library's place.
  if (ranks > most_ranks_for_linear)
    std::swap(all.front(), all.back());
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
