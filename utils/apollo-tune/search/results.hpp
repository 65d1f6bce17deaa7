// What a search has found, for people and for programs.
#pragma once

#include "search/exploration.hpp"
#include "search/specification.hpp"

#include <iosfwd>

namespace apollo::tune {

/// A combination that loses no more than this is as good as the winner.
inline constexpr double near_best = 0.05;

struct SearchResults {
  const Specification &specification;
  const runtime::Space &space;
  const Exploration &exploration;
  std::size_t recalled_runs; ///< Those that the journal already held.
  /// How many combinations to list, if the user has said.
  std::optional<std::size_t> top;
};

void print_results(const SearchResults &results, std::ostream &out);
std::string results_json(const SearchResults &results);

} // namespace apollo::tune
