// What a generated offload variant works with.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/context.hpp>
#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/image.hpp>
#include <apollo/detail/interface.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::detail {

/// Inputs beyond the number of arguments that a GPU's parallel region takes.
template <std::size_t Count> struct Words {
  std::uint64_t word[Count];
};

inline namespace APOLLO_INTERFACE {

/// The bytes `[first, first + size)` from `origin` are present on the device.
struct Section {
  char *origin;
  std::int64_t first;
  std::int64_t size;
  std::uintptr_t device_origin;
};

struct DeviceLaunch {
  template <class T> T value(std::size_t input) const {
    T result;
    __builtin_memcpy(&result, &inputs[input], sizeof(T));
    return result;
  }

  bool has_failed() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<Atomic<bool> *>(failure_flag)->load();
  }

  int device;
  // Zero leaves these to libomptarget.
  int teams;
  int threads;
  Segment segment; ///< Its list is in the device's memory.
  const void *closure;
  const std::uint64_t *inputs;
  const Section *sections; ///< By input.
  /// The address of an Atomic<bool>, as a number so that no clause maps it. It
  /// is set if the device does not run the region to its end.
  std::uintptr_t failure_flag;
  /// Only when extents are checked: the device address of an ExtentCheck.
  std::uintptr_t check;
};

} // namespace APOLLO_INTERFACE

/// The plugin's optimiser has the rest of the iteration find `global` at
/// `address`. OpenMP's own link is lost when several files or libraries use it.
inline void note_global(const void * /*global*/, std::uintptr_t /*address*/) {}

/// A plan's `Globals` notes each that its kernel uses.
struct NoGlobals {
  void note() const {}
};

/// A target region compiled without a device image runs on the host, where its
/// pointers mean nothing. It then only tells the runtime.
template <class Body, class Index, class Globals>
void iterate_on_device(void *closure, Index i, std::uintptr_t failure_flag,
                       Globals globals) {
  if constexpr (in_device_code()) {
    globals.note();
    detail::iterate(*static_cast<Body *>(closure), i);
  } else {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    reinterpret_cast<Atomic<bool> *>(failure_flag)->store(true);
  }
}

} // namespace apollo::detail
