// The tuner's core: finds the cheapest of some alternatives from noisy costs.
//
// Contenders take turns, and one that is clearly slower drops out. When the
// race has settled, each loser gets a rematch now and then, at intervals that
// keep the time lost to it small. Knows nothing about kernels; not thread-safe.
#pragma once

#include "tuner/samples.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace apollo::runtime {

class Race {
public:
  explicit Race(std::size_t alternatives) : entrants(alternatives) {}

  /// The alternative never costs less, so it need not run against a leader
  /// that does.
  void set_floor(std::size_t alternative, double cost);
  /// The alternative is thought to cost at least `ratio` times the best one. If
  /// that is far off, it waits for a rematch. Not for all alternatives at once.
  void expect_handicap(std::size_t alternative, double ratio);
  /// The alternative cannot run. At least one other must remain.
  void withdraw(std::size_t alternative);

  /// What to measure now.
  std::size_t next();
  void record(std::size_t alternative, double cost);
  /// The leader runs this often without being measured.
  void skip(std::uint64_t runs) { clock += runs; }

  bool is_settled() const;
  std::optional<std::size_t> leader() const { return leading; }
  std::optional<double> cost(std::size_t alternative) const;
  /// Its cost over the leader's, when it last lost.
  double handicap(std::size_t alternative) const;

private:
  enum class Standing : std::uint8_t { contending, resting, withdrawn };

  struct Entrant {
    Samples samples;
    Standing standing = Standing::contending;
    double floor = 0;
    double handicap = 1;
    unsigned trials = 0;  ///< In this heat.
    unsigned defeats = 0; ///< In a row.
    bool won_last_heat = false;
    std::uint64_t rematch_at = 0;
  };

  void rest(Entrant &entrant, double ratio) const;
  void elect_leader();
  void drop_losers();
  void call_rematches();
  void call_rematch(Entrant &challenger);

  std::vector<Entrant> entrants;
  std::optional<std::size_t> leading;
  std::uint64_t clock = 0; ///< In runs.
};

} // namespace apollo::runtime
