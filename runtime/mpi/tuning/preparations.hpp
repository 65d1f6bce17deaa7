// Which alternatives of an operation are set up, which is the same on all
// ranks.
#pragma once

#include "mpi/support/communicator.hpp"

#include <cstdint>
#include <functional>
#include <vector>

namespace apollo::mpi::detail {

/// Both are optional. They are called on all ranks at once, so they may be
/// collective, and never between begin() and end(). Their time is not counted.
struct SetUp {
  /// Called before an alternative runs, unless it is still prepared. If it
  /// returns false on any rank, all release it and never ask for it again.
  /// It must not throw, as the other ranks may be in a collective of its own.
  std::function<bool(std::size_t)> prepare;
  /// Called for one that has failed or lost, but not by ~Tuner().
  std::function<void(std::size_t)> release;
};

class Preparations {
public:
  Preparations(Communicator &comm, std::size_t alternatives, SetUp set_up);

  /// Collective the first time. Whether all ranks can provide it.
  bool prepare(std::size_t alternative) {
    return states[alternative] == State::ready || try_to_prepare(alternative);
  }
  /// Collective.
  void keep_only(const std::vector<std::size_t> &needed);
  bool is_alone(std::size_t alternative) const {
    return ready == 1 && states[alternative] == State::ready;
  }

private:
  enum class State : std::uint8_t { absent, ready, refused };

  bool try_to_prepare(std::size_t alternative);

  Communicator &comm;
  SetUp set_up;
  std::vector<State> states;
  std::size_t ready = 0;
};

} // namespace apollo::mpi::detail
