// The primitives by which halos are sent. None is tied to the address of an
// array, so that each rank may pass any array at any call.
#pragma once

#include "mpi/halo/packing.hpp"
#include "mpi/halo/window.hpp"

namespace apollo::mpi::detail {

/// The shifts that are under way together.
using Round = std::vector<Shift>;

/// What a transport is made from.
struct TransportParts {
  const HaloPattern &pattern;
  Round round;
  std::shared_ptr<HaloPacking> packing;
  std::shared_ptr<HaloWindow> window; ///< Null unless it needs one.
};

/// Carries out one round, again and again. Making it does not communicate. Each
/// member may wait for other ranks to call the same.
class Transport : protected TransportParts {
public:
  explicit Transport(const TransportParts &parts)
      : TransportParts(parts), comm(pattern.comm) {
    for (const Shift &shift : round) {
      if (shift.sends())
        sends.push_back(shift);
      if (shift.receives())
        receives.push_back(shift);
    }
  }
  virtual ~Transport() = default;

  /// Called once all ranks have made it. False on all if MPI refuses.
  virtual bool connect() { return true; }
  virtual void begin(HaloField field) = 0;
  virtual void finish(HaloField field) = 0;

protected:
  MPI_Comm comm;
  /// The shifts of the round in which this rank sends, and receives.
  Round sends;
  Round receives;
};

} // namespace apollo::mpi::detail
