// Finds the cheapest alternative of a space from noisy costs.
//
//   while (const auto alternative = search.ask())
//     search.tell(measure(*alternative));
//
// A search has no clock, thread or randomness: the same space and the same
// answers give the same questions. So processes that share their costs agree,
// and replaying the answers resumes a search. Not thread-safe.
#pragma once

#include "tuning/search/measurements.hpp"
#include "tuning/search/space.hpp"
#include "tuning/search/strategy.hpp"

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>

namespace apollo::runtime {

enum class SearchMethod : std::uint8_t { brute_force, by_attribute, factorial };

struct SearchTerms {
  /// The most costs to ask for, once an alternative has succeeded.
  std::optional<std::size_t> budget;
  /// Whether an alternative may be slower just after another has run.
  bool has_cold_runs = true;
};

class Search {
public:
  /// The space must outlive the search.
  Search(const Space &space, SearchMethod method, SearchTerms terms = {});
  Search(const Search &) = delete;
  Search &operator=(const Search &) = delete;

  /// What to measure now, or nothing if the search has finished.
  std::optional<std::size_t> ask() const;
  /// The cost of what ask() returns. One that is negative or not finite says
  /// that the alternative failed, and withdraws it.
  void tell(double cost);
  /// It is never asked for again. Losing its winner may reopen a search.
  void withdraw(std::size_t alternative);

  /// What is left of the budget, or of this round for a search that has none.
  std::size_t runs_left() const;

  /// The best so far. Nothing until an alternative has succeeded.
  std::optional<std::size_t> winner() const { return measured.best(); }
  const Measurements &evidence() const { return measured; }
  /// Largest first. Empty until a factorial search has measured its corners.
  std::vector<Share> shares() const { return strategy->shares(); }

private:
  void note_warming(double first, double second);
  bool runs_twice() const;
  void refill();

  Measurements measured;
  std::size_t budget;
  std::unique_ptr<Strategy> strategy;
  std::deque<std::size_t> queue;
  std::optional<double> first_run;
  /// How often a first run was slower than its repeat, less how often not.
  int cold_votes;
  bool has_started = false;
};

} // namespace apollo::runtime
