// What is behind one HaloExchange.
#pragma once

#include "mpi/halo/staging.hpp"
#include "mpi/halo/transport_set.hpp"
#include "mpi/tuning/tuner.hpp"

#include <memory>
#include <optional>

namespace apollo::mpi::detail {

class Exchanger {
public:
  Exchanger(MPI_Comm original, const HaloShape &given, std::size_t element_size,
            apollo::detail::BlockKernel kernel, const std::string &forced);

  std::size_t bytes() const { return array_size; }
  void start(void *data, bool is_overlapped);
  void wait();
  Choice choice() const { return latest->choice(); }

  MPI_Comm handle() const { return comm.handle(); }
  /// The same on all its ranks, and no other exchange's.
  std::uint64_t identity() const { return blocking->identity(); }
  /// Collective, and only handle() may be called afterwards. False on all ranks
  /// if destroying it now would make a rank that has an exception wait.
  bool shut_down();

private:
  /// All that has to be freed before MPI is finalised.
  struct Resources {
    Resources(Communicator &comm, const HaloPattern &pattern)
        : layout(make_layout(pattern.blocks)), transports(comm, pattern) {}

    FieldLayout layout;
    std::unique_ptr<HaloStaging> staging;
    TransportSet transports;
  };

  struct PendingExchange {
    BlockedArray array;
    HaloField field;
    std::size_t implementation;
  };

  std::unique_ptr<Tuner> make_tuner(bool is_overlapped);
  HaloStaging &staging();
  void complete_pending();
  void close();

  Communicator comm;
  CheckedShape shape;
  std::size_t array_size;
  HaloPattern pattern;
  apollo::detail::BlockKernel kernel;
  bool has_device_code;
  std::string forced;
  std::unique_ptr<Resources> resources;
  std::unique_ptr<Tuner> blocking;
  std::unique_ptr<Tuner> overlapped;
  Tuner *latest;
  std::optional<PendingExchange> pending;
  /// The outcome of shut_down(), once `agreement` is complete.
  int none_is_unwinding = 1;
  MPI_Request agreement = MPI_REQUEST_NULL;
  Cleanup cleanup{[this] { close(); }};
};

} // namespace apollo::mpi::detail
