// What a search has measured so far.
#pragma once

#include "tuning/ranking.hpp"
#include "tuning/statistics.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

namespace apollo::runtime {

class Measurements {
public:
  explicit Measurements(std::size_t alternatives) : withdrawn(alternatives) {}

  void add(std::size_t alternative, double cost);
  /// Also forgets its samples.
  void withdraw(std::size_t alternative);
  bool is_withdrawn(std::size_t alternative) const {
    return withdrawn[alternative];
  }

  std::size_t samples(std::size_t alternative) const;
  /// The mean without outliers. Needs a sample, as `error` does.
  double cost(std::size_t alternative) const;
  /// The standard error of `cost`, as a share of it.
  double error(std::size_t alternative) const;
  /// The standard deviation of one sample, as a share of it.
  double noise() const;

  /// The measured alternatives, best first. Of two that cost about the same,
  /// the one with more samples is better: the other may have been lucky.
  Batch ranking(std::size_t most = SIZE_MAX) const;
  std::optional<std::size_t> best() const;

private:
  struct Measured {
    std::vector<double> costs;
    TrimmedMean average{};
  };

  std::map<std::size_t, Measured> measured;
  std::vector<bool> withdrawn;
  /// Between successive samples of one alternative, relative and sorted. The
  /// first few are a guess, which real ones soon outvote.
  std::vector<double> differences{0.02, 0.03, 0.04};
};

} // namespace apollo::runtime
