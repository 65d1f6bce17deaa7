// Learns which alternative is fastest at which problem size: one race for each
// size class, started from what its nearest neighbour found. Not thread-safe.
#pragma once

#include "tuner/race.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace apollo::runtime {

class SizeTuner {
public:
  /// Takes, for each alternative, the seconds below which it never finishes.
  explicit SizeTuner(const std::vector<double> &least_seconds);

  std::size_t next(std::uint64_t size);

  struct Grant {
    std::size_t alternative;
    std::uint32_t runs;
    double seconds; ///< Of one run.
  };
  /// Once the size has settled, tells how often its winner may run before the
  /// next measurement.
  std::optional<Grant> record(std::uint64_t size, std::size_t alternative,
                              double seconds);
  /// Books the runs of a grant that the caller will use.
  void accept(std::uint64_t size, const Grant &grant);

  /// The alternative cannot run at any size.
  void withdraw(std::size_t alternative);
  /// It cannot run at this size.
  void withdraw(std::size_t alternative, std::uint64_t size);

  struct Winner {
    std::uint64_t smallest;
    std::uint64_t largest;
    std::size_t alternative;
  };
  /// By increasing size, with neighbours that agree joined.
  std::vector<Winner> winners() const;

private:
  struct SizeClass {
    Race race;
    std::uint64_t smallest;
    std::uint64_t largest;
  };

  SizeClass &class_of(std::uint64_t size);
  Race new_race(std::uint64_t size) const;

  std::vector<double> least_seconds;
  std::vector<bool> withdrawn;
  std::map<unsigned, SizeClass> classes;
};

} // namespace apollo::runtime
