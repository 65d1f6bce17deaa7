// The transports that one exchange has set up. They share buffers and windows,
// which are freed with the last one that needs them.
#pragma once

#include "mpi/halo/implementations.hpp"

#include <map>
#include <memory>
#include <vector>

namespace apollo::mpi::detail {

/// An index is one into implementation_table(). All members are collective.
class TransportSet {
public:
  /// Both must outlive it.
  TransportSet(Communicator &comm, const HaloPattern &pattern)
      : comm(comm), pattern(pattern), prepared(implementation_table().size()) {}

  /// False on all ranks if any cannot provide it. Calls are counted, failed
  /// ones too, and it stays until each has been released.
  bool prepare(std::size_t index);
  void release(std::size_t index);
  /// The same on all ranks, and does not communicate.
  bool has_mpi_window() const { return !one_sided.window.expired(); }

  /// Only the first round is under way between these.
  void begin(std::size_t index, HaloField field);
  void finish(std::size_t index, HaloField field);

private:
  using Rounds = std::vector<std::unique_ptr<Transport>>;
  struct Prepared {
    Rounds rounds;
    int users = 0;
  };
  struct KnownWindow {
    std::weak_ptr<HaloWindow> window;
    bool is_refused = false;
  };

  std::shared_ptr<HaloPacking> packing_of(PackingKind kind);
  std::shared_ptr<HaloWindow> window_of(WindowKind kind);

  Communicator &comm;
  const HaloPattern &pattern;
  std::map<PackingKind, std::weak_ptr<HaloPacking>> packings;
  KnownWindow one_sided;
  KnownWindow shared;
  std::vector<Prepared> prepared;
};

} // namespace apollo::mpi::detail
