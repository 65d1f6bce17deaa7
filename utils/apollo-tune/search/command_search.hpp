// `apollo-tune search`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace apollo::tune {

struct SearchOptions {
  std::string specification;
  std::string journal; ///< Empty for the usual name.
  // These override the specification.
  std::string method;
  std::optional<std::size_t> budget;
  std::optional<std::size_t> repeats;

  std::optional<std::size_t> top;
  bool prints_json = false;
  bool retries_failures = false;
  bool is_dry_run = false;
};

/// Throws if the search cannot run, or finds no combination that works.
void search_command(const SearchOptions &options);

} // namespace apollo::tune
