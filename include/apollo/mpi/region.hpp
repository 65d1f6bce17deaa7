// Tunes several operations together, on the time of the code around them.
//
//   apollo::mpi::Region step(comm);
//   while (...) {
//     step.begin();
//     halo.start(u); compute_interior(); halo.wait(); sum(local, global);
//     step.end();
//   }
#pragma once

#include <apollo/mpi/error.hpp>

#include <mpi.h>

#include <memory>

namespace apollo::mpi {
namespace detail {
class RegionState;
} // namespace detail

inline namespace APOLLO_INTERFACE {

/// Takes over each halo exchange and collective that runs between begin() and
/// end(), in the same thread and on the same ranks. Making it, destroying it,
/// begin() and end() are collective. It can be moved, but not copied.
class APOLLO_EXPORT Region {
public:
  explicit Region(MPI_Comm comm);
  Region(Region &&other) noexcept;
  Region &operator=(Region &&other) noexcept;
  /// Its operations go back to their own choices.
  ~Region();

  void begin();
  void end();

  /// The operations themselves tell which implementations have won.
  bool is_settled() const;

private:
  detail::RegionState &get() const;

  std::unique_ptr<detail::RegionState> state;
};

} // namespace APOLLO_INTERFACE
} // namespace apollo::mpi
