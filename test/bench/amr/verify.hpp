#pragma once

#include "simulation.hpp"

namespace amr {

struct Verdict {
  Totals present;
  /// The greater relative difference between what is present and was supplied.
  double imbalance;
  /// The mean distance of the density from the known solution.
  double density_error;
  /// Changes if any component of the state moves to another place.
  double checksum;
  /// Why the run is wrong. Empty if it is right.
  std::string fault;
};

Verdict verify(Mesh &mesh, const Record &record, const Deck &deck);

} // namespace amr
