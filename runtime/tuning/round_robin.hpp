// Gives all alternatives equal turns at each size, for training. Not
// thread-safe.
//
// A turn is some unmeasured runs, which warm caches and threads as a settled
// choice would find them, and then one measured run. Order and length are
// random, or an alternative could meet the same patch of a cycle every time.
#pragma once

#include "tuning/step.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <random>
#include <vector>

namespace apollo::runtime {

class RoundRobin {
public:
  RoundRobin(std::vector<std::size_t> alternatives, unsigned seed)
      : alternatives(std::move(alternatives)), random(seed) {}

  /// A run that takes longer than `longest_granted` is granted by itself.
  Step next(std::uint64_t size, double longest_granted);
  /// Ends the turn. Returns the number of runs that this one stands for.
  std::uint64_t record(std::uint64_t size, double seconds);
  /// Ends the turn with nothing measured.
  void pass(std::uint64_t size);
  /// One must remain.
  void withdraw(std::size_t alternative);

private:
  struct SizeClass {
    std::vector<std::size_t> waiting; ///< The last has its turn.
    std::uint32_t unmeasured = 0;
    std::uint64_t runs_in_turn = 0;
    std::uint64_t runs = 0;
    double shortest_seconds = 0;
  };

  std::vector<std::size_t> alternatives;
  std::minstd_rand random;
  std::map<unsigned, SizeClass> classes;
};

} // namespace apollo::runtime
