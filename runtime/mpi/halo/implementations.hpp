// The implementations that one exchange has set up. They share buffers and
// windows, which go with the last one that needs them.
#pragma once

#include "mpi/halo/recipes.hpp"

#include <map>
#include <memory>
#include <vector>

namespace apollo::mpi::detail {

/// Each is known by the index of its recipe. All members are collective.
class HaloImplementations {
public:
  /// Both must outlive it.
  HaloImplementations(Communicator &comm, const HaloPattern &pattern);

  /// False on all ranks if MPI cannot provide it. Calls are counted, failed
  /// ones too, and it stays until each has been released.
  bool prepare(std::size_t index);
  void release(std::size_t index);

  /// Only the first round is under way between these.
  void begin(std::size_t index, HaloField field);
  void finish(std::size_t index, HaloField field);

private:
  struct Prepared {
    std::vector<std::unique_ptr<Transport>> rounds;
    int users = 0;
  };

  std::shared_ptr<HaloPacking> packing_of(PackingKind kind);
  std::shared_ptr<HaloWindow> window_of(WindowKind kind);

  Communicator &comm;
  const HaloPattern &pattern;
  std::map<PackingKind, std::weak_ptr<HaloPacking>> packings;
  std::map<WindowKind, std::weak_ptr<HaloWindow>> windows;
  std::map<WindowKind, bool> is_refused;
  std::vector<Prepared> prepared;
};

} // namespace apollo::mpi::detail
