// The parallel loops that the compiler found in all files of the program.
#pragma once

#include "support/pins.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apollo::runtime {

/// One instance of a loop.
struct CensusEntry {
  bool is_tuned;
  /// Times its launches as written. The loops of a region may share one.
  std::uint64_t timer;
  std::string loop_id;
  std::string location;
  std::string function;
  std::string label_lines;
  // Each of these is empty, or has the place at fault, a reason and a fix.
  std::string why_left;
  std::string why_scalar;
  std::string why_on_host;
};

/// In the order of files, and of lines within each.
std::vector<CensusEntry> census();
bool census_is_empty();

/// What APOLLO_VARIANT asks of this kernel.
std::optional<Variant> pinned_variant(const std::string &loop_id);

/// The patterns of APOLLO_VARIANT that pick none of these.
std::vector<std::string> idle_patterns(const std::vector<CensusEntry> &loops);

} // namespace apollo::runtime
