// Lets objects that hold MPI handles outlive MPI_Finalize, as those declared in
// main() do.
#pragma once

#include <cstdint>
#include <functional>

namespace apollo::mpi::detail {

/// Runs an action once: when it is destroyed or at the start of MPI_Finalize,
/// whichever comes first. There the newest go first, so collective actions are
/// safe if collective calls created them. Declare it after what it frees.
class Cleanup {
public:
  explicit Cleanup(std::function<void()> action);
  Cleanup(const Cleanup &) = delete;
  Cleanup &operator=(const Cleanup &) = delete;
  ~Cleanup();

private:
  std::uint64_t serial;
};

} // namespace apollo::mpi::detail
