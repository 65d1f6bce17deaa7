#include "mpi/tuning/tuner.hpp"

#include "mpi/support/agreement.hpp"
#include "search/search.hpp"

#include <algorithm>
#include <utility>

namespace apollo::mpi::detail {
namespace {

runtime::Space space_of(const Subject &subject) {
  std::vector<runtime::Point> points(subject.alternatives.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {i};
  return {{{"name", points.size(), false}}, points};
}

} // namespace

struct Tuner::State {
  State(Communicator &comm, Subject what, SetUp set_up)
      : comm(comm), subject(std::move(what)), set_up(std::move(set_up)),
        space(space_of(subject)), is_prepared(space.size()) {}

  bool prepare(std::size_t alternative) {
    if (is_prepared[alternative] || !set_up.prepare)
      return true;
    is_prepared[alternative] =
        holds_everywhere(comm.handle(), set_up.prepare(alternative));
    if (!is_prepared[alternative] && set_up.release)
      set_up.release(alternative);
    return is_prepared[alternative];
  }

  Communicator &comm;
  Subject subject;
  SetUp set_up;
  runtime::Space space;
  std::vector<bool> is_prepared;
  runtime::Search search{space, runtime::SearchMethod::brute_force};
  std::optional<std::size_t> winner;
  std::optional<double> cost;
  double start = 0;
};

Tuner::Tuner(Communicator &comm, Subject subject, SetUp set_up)
    : state(std::make_unique<State>(comm, std::move(subject),
                                    std::move(set_up))) {
  const Subject &own = state->subject;
  require_same(comm.handle(), own.operation, "the implementation",
               '"' + own.forced + '"');
  if (own.forced.empty())
    return;
  for (std::size_t i = 0; i < own.alternatives.size(); ++i)
    if (own.alternatives[i].name == own.forced)
      state->winner = i;
  if (!state->winner)
    raise_here(own.operation, "there is no implementation " + own.forced);
  if (!state->prepare(*state->winner))
    raise_here(own.operation, own.forced + " is not available");
}

Tuner::~Tuner() = default;

std::size_t Tuner::begin() {
  if (state->winner)
    return *state->winner;
  if (state->cost) {
    MPI_Allreduce(MPI_IN_PLACE, &*state->cost, 1, MPI_DOUBLE, MPI_MAX,
                  state->comm.handle());
    state->search.tell(*std::exchange(state->cost, std::nullopt));
  }
  while (const auto alternative = state->search.ask()) {
    if (state->prepare(*alternative)) {
      state->start = MPI_Wtime();
      return *alternative;
    }
    state->search.withdraw(*alternative);
  }
  state->winner = state->search.winner().value_or(state->subject.usual);
  return *state->winner;
}

void Tuner::end(double work) {
  if (!state->winner)
    state->cost = std::max(MPI_Wtime() - state->start, 1e-9) / work;
}

Choice Tuner::choice() const {
  const std::size_t best = state->winner.value_or(
      state->search.winner().value_or(state->subject.usual));
  return {state->subject.alternatives[best].name, state->winner.has_value()};
}

} // namespace apollo::mpi::detail
