// Runs one launch again and again on a copy of its data, each time from the
// same start.
#pragma once

#include "check/results/private_totals.hpp"
#include "support/variant.hpp"

#include <optional>
#include <vector>

namespace apollo::runtime {

struct Results {
  Snapshot arrays; ///< Of the sections that the launch may store to.
  Snapshot totals;
};

/// What threads may do with the iterations, simulated on one.
enum class Interleaving : std::uint8_t {
  backwards,
  // Neither side sees the other's stores, so updates of one element get lost.
  halves_at_once,
  neighbours_at_once,
};

/// An iteration was about to leave the sections that were found before the
/// launch. So one of its subscripts depends on what another has stored.
struct OutOfBoundsAccess {
  std::string element;
};

class Replay {
public:
  /// Throws CannotCheck.
  Replay(detail::Kernel &kernel, const Launch &launch, Side source);

  /// One iteration after the other, which is the loop as written. For each part
  /// of the totals, `magnitudes` gets the sum of its terms' absolute values.
  Results run_serially(std::vector<long double> &magnitudes);
  Results run(Interleaving interleaving);
  /// Throws OffloadFailure if a device cannot run it.
  Results run(const Variant &variant);
  /// Serially, in a rounding mode of <cfenv>, and with the last digits of the
  /// floating-point arrays changed. Nothing if that is not safe.
  std::optional<Results> run_perturbed(int rounding, unsigned seed);

  /// What the application has now, where the serial loop changes something.
  /// Others may have been storing to the rest.
  Results application_results(const Results &serial) const;

  const TouchedData original;
  const DataCopy copy;
  PrivateTotals totals;

private:
  template <class Work> Results results_of(Work work);
  /// The iterations at `first`, `first + step` and so on, counted from zero.
  void iterate(std::uint64_t first, std::uint64_t count, std::int64_t step);
  /// All iterations. The inputs are exact again afterwards.
  void iterate_perturbed(int rounding, unsigned seed);
  void require_within_copy(const detail::Segment &iteration,
                           const LaunchData &copied) const;

  detail::Kernel &kernel;
  const Snapshot initial;
  /// Set while each iteration is inspected before it runs.
  std::optional<LaunchData> guard;
};

} // namespace apollo::runtime
