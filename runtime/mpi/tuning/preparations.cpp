#include "mpi/tuning/preparations.hpp"

#include "mpi/support/agreement.hpp"

#include <algorithm>

namespace apollo::mpi::detail {

Preparations::Preparations(Communicator &comm, std::size_t alternatives,
                           SetUp set_up)
    : comm(comm), set_up(std::move(set_up)),
      states(alternatives, State::absent) {}

void Preparations::keep_only(const std::vector<std::size_t> &needed) {
  for (std::size_t i = 0; i < states.size(); ++i)
    if (states[i] == State::ready &&
        std::count(needed.begin(), needed.end(), i) == 0) {
      states[i] = State::absent;
      --ready;
      if (set_up.release)
        set_up.release(i);
    }
}

bool Preparations::try_to_prepare(std::size_t alternative) {
  if (states[alternative] == State::refused)
    return false;
  if (!set_up.prepare ||
      holds_everywhere(comm.handle(), set_up.prepare(alternative))) {
    states[alternative] = State::ready;
    ++ready;
    return true;
  }
  states[alternative] = State::refused;
  if (set_up.release)
    set_up.release(alternative);
  return false;
}

} // namespace apollo::mpi::detail
