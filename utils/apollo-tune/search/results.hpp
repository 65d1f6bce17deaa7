// What a search has found, for people and for programs.
#pragma once

#include "search/command_tuner.hpp"
#include "search/specification.hpp"
#include "train/containers.hpp"

#include <iosfwd>

namespace apollo::tune {

/// A combination that loses no more than this is as good as the winner.
inline constexpr double near_best = 0.05;

inline bool is_near_best(const RankedCombination &entry) {
  return entry.loss <= near_best;
}

struct SearchResults {
  const Specification &specification;
  const runtime::Space &space;
  const CommandTuner &tuner;
  std::size_t recalled_runs; ///< Those that the journal already held.
  /// How many combinations to list, from --top.
  std::optional<std::size_t> top;

  NamedValues values_of(std::size_t combination) const {
    return values_at(specification.parameters, space.point(combination));
  }
  auto names_of(const std::vector<std::size_t> &parameters) const {
    return mapped(parameters, [&](std::size_t index) {
      return specification.parameters[index].name;
    });
  }
};

void print_results(const SearchResults &results, std::ostream &out);
std::string results_json(const SearchResults &results);

} // namespace apollo::tune
