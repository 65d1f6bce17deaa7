// What a history remembers about one problem.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace apollo::runtime {

/// Problems are compared only if their tags and their dimensions are equal.
struct Problem {
  std::string tag;
  std::vector<double> coordinates;
};

bool are_comparable(const Problem &one, const Problem &other);
bool operator==(const Problem &one, const Problem &other);
/// Problems that can be compared end up next to each other.
bool operator<(const Problem &one, const Problem &other);

struct Timing {
  std::string alternative;
  double cost; ///< Positive, in any unit that the subject keeps to.
  std::uint32_t measurements;
};

struct Record {
  /// Null if it was not measured.
  const Timing *timing_of(std::string_view alternative) const;
  /// Whether it was measured, and within 10% of the winner.
  bool accepts(std::string_view alternative) const;
  /// The logarithm of how much slower the same alternatives ran here than in
  /// `other`. Nothing if the two have none in common.
  std::optional<double> log_slowdown_from(const Record &other) const;
  /// Adds what a later run found for the same problem.
  void absorb(const Record &newer);

  Problem problem;
  std::string winner; ///< Has a timing.
  std::vector<Timing> timings;
};

} // namespace apollo::runtime
