// Which runs to learn from, and in what order.
#pragma once

#include "store/sample_table.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace apollo::tune {

struct ChosenRuns {
  std::string machine;
  /// For each of the table's runs, its place in an order that depends only on
  /// content. Empty for copies, and for runs of other machines.
  std::vector<std::optional<std::uint32_t>> places;
  std::uint32_t count = 0;
  std::vector<std::string> copies;
};

/// Throws std::runtime_error unless just one machine's key contains `machine`.
ChosenRuns choose_runs(const runtime::SampleTable &table,
                       const std::string &machine);

/// Scatters the bits, as SplitMix64 does.
constexpr std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EB;
  return bits ^ (bits >> 31U);
}

} // namespace apollo::tune
