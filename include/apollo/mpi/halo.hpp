// A self-tuning halo exchange on a Cartesian communicator.
//
//   HaloExchange<double> halo(cart, {{nx, ny, nz}});
//   std::vector<double> u(halo.size());
//   halo.exchange(u.data());
#pragma once

#include <apollo/detail/blocks.hpp>
#include <apollo/mpi/choice.hpp>
#include <apollo/mpi/error.hpp>

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace apollo::mpi {
inline namespace APOLLO_INTERFACE {

/// One rank's block. Its array has `extent + 2 * width` cells along each axis
/// of the communicator, in C order: the last axis is contiguous.
struct HaloShape {
  /// The cells that this rank owns along each axis. Ranks may differ in these.
  std::vector<std::int64_t> extents;
  /// One for each axis, or one for all.
  std::vector<std::int64_t> widths = {1};
  /// The elements of one cell, which lie next to each other.
  std::int64_t components = 1;
  /// Whether edges and corners are filled, besides the faces.
  bool corners = false;
};

/// The names by which an implementation can be forced.
APOLLO_EXPORT std::vector<std::string> halo_implementations();

} // namespace APOLLO_INTERFACE

namespace detail {

class Exchanger;

inline namespace APOLLO_INTERFACE {

/// HaloExchange, but for the type of its elements.
class APOLLO_EXPORT UntypedHalo {
public:
  UntypedHalo(MPI_Comm comm, const HaloShape &shape, std::size_t element_size,
              apollo::detail::BlockKernel kernel,
              const std::string &implementation);
  UntypedHalo(UntypedHalo &&other) noexcept
      : exchanger(std::exchange(other.exchanger, nullptr)) {}
  UntypedHalo &operator=(UntypedHalo &&other) noexcept;
  ~UntypedHalo();

  std::size_t bytes() const;
  void exchange(void *array);
  void start(void *array);
  void wait();
  Choice choice() const;

private:
  Exchanger &get() const;

  Exchanger *exchanger;
};

} // namespace APOLLO_INTERFACE
} // namespace detail

inline namespace APOLLO_INTERFACE {

/// Serves any arrays of one shape, one at a time. Making it, destroying it,
/// exchange(), start() and wait() are collective: all ranks call them in the
/// same order. It can be moved, but not copied.
template <class T> class HaloExchange {
  static_assert(std::is_trivially_copyable_v<T>,
                "the elements of a halo are sent as bytes");

public:
  /// Throws Error on every rank if the shapes do not fit each other, or if the
  /// MPI library cannot provide the implementation that is named.
  HaloExchange(MPI_Comm comm, const HaloShape &shape,
               const std::string &implementation = "")
      : halo(comm, shape, sizeof(T),
             apollo::detail::copy_block_on_device<apollo::detail::WordOf<T>>,
             implementation) {}

  /// The elements of an array, with its halo.
  std::size_t size() const { return halo.bytes() / sizeof(T); }

  /// Fills the halo from the neighbours. The array may be Resident.
  void exchange(T *array) { halo.exchange(array); }

  /// Until wait() returns, the halo that is being filled must not be used, and
  /// the cells that fill the neighbours' must not be written.
  void start(T *array) { halo.start(array); }
  void wait() { halo.wait(); }

  /// exchange() is tuned apart from start() and wait(). This is about the one
  /// that was called last.
  Choice choice() const { return halo.choice(); }

private:
  detail::UntypedHalo halo;
};

} // namespace APOLLO_INTERFACE
} // namespace apollo::mpi
