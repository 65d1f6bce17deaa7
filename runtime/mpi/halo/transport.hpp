// The primitives by which halos travel. None is tied to the address of an
// array, so that each rank may pass any array at any call.
#pragma once

#include "mpi/halo/packing.hpp"

#include <memory>
#include <vector>

namespace apollo::mpi::detail {

/// The shifts that are under way together.
using Round = std::vector<std::size_t>;

/// Carries out one round, again and again. Making it does not communicate. Each
/// member may wait for other ranks to call the same.
class Transport {
public:
  virtual ~Transport() = default;
  /// Called once all ranks have made it. False on all if MPI refuses.
  virtual bool connect() { return true; }
  virtual void begin(HaloField field) = 0;
  virtual void finish(HaloField field) = 0;
};

class HaloWindow;

/// What a transport is made from. The pattern outlives it.
struct TransportParts {
  const HaloPattern &pattern;
  Round round;
  std::shared_ptr<HaloPacking> packing;
  std::shared_ptr<HaloWindow> window; ///< Null unless it needs one.
};

std::unique_ptr<Transport> make_isend_irecv(TransportParts parts);
std::unique_ptr<Transport> make_send_irecv(TransportParts parts);
/// These two take a round of one shift.
std::unique_ptr<Transport> make_send_recv(TransportParts parts);
std::unique_ptr<Transport> make_sendrecv(TransportParts parts);

std::unique_ptr<Transport> make_fence_put(TransportParts parts);
std::unique_ptr<Transport> make_fence_get(TransportParts parts);
std::unique_ptr<Transport> make_post_put(TransportParts parts);
std::unique_ptr<Transport> make_post_get(TransportParts parts);

/// These three take a round of all shifts, and no MPI_Pack.
std::unique_ptr<Transport> make_persistent(TransportParts parts);
std::unique_ptr<Transport> make_neighbourhood(TransportParts parts);
std::unique_ptr<Transport> make_shared_memory(TransportParts parts);

} // namespace apollo::mpi::detail
