// What a generated offload variant works with.
#pragma once

#include <apollo/detail/host_loops.hpp>
#include <apollo/detail/interface.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace apollo::detail {

constexpr bool in_device_code() { return false; }
#ifdef _OPENMP
#pragma omp begin declare variant match(device = {kind(nohost)})
constexpr bool in_device_code() { return true; }
#pragma omp end declare variant
#endif

/// The bytes of a closure, or of an object that it points to, rebuilt on the
/// device. Only what the kernel reads is set. Generated code uses these as
/// temporaries, which Clang never moves to a GPU's shared memory.
template <std::size_t Size, std::size_t Alignment> struct Image {
  Image() {} // NOLINT(modernize-use-equals-default): must not zero the bytes.

  template <class T> Image &with(std::size_t offset, T value) {
    using Anywhere [[gnu::aligned(1), gnu::may_alias]] = T;
    *reinterpret_cast<Anywhere *>(bytes + offset) = value;
    return *this;
  }

  void *address() { return bytes; }

  alignas(Alignment) unsigned char bytes[Size];
};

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

  template <class ClosureImage> ClosureImage closure() const {
    ClosureImage image;
    __builtin_memcpy(image.bytes, closure_bytes, sizeof(image.bytes));
    return image;
  }

  int device;
  std::int64_t begin;
  std::int64_t end;
  const void *closure_bytes;
  const std::uint64_t *inputs;
  const Section *sections; ///< By input.
  /// The address of a std::atomic<bool>, as a number so that no clause maps it.
  std::uintptr_t no_image_flag;
};

} // namespace APOLLO_INTERFACE

/// A target region compiled without a device image runs on the host, where its
/// pointers mean nothing. It then only tells the runtime.
template <class Body, class Index>
void iterate_on_device(void *closure, Index i, std::uintptr_t no_image_flag) {
  if constexpr (in_device_code())
    detail::iterate(*static_cast<Body *>(closure), i);
  else // NOLINTNEXTLINE(performance-no-int-to-ptr)
    reinterpret_cast<std::atomic<bool> *>(no_image_flag)
        ->store(true, std::memory_order_relaxed);
}

} // namespace apollo::detail
