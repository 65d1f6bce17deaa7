#pragma once

#include <cstddef>

namespace apollo::detail {

template <class T> T load_at(const void *object, std::size_t offset) {
  T value;
  __builtin_memcpy(&value, static_cast<const char *>(object) + offset,
                   sizeof(T));
  return value;
}

/// The bytes of a closure, or of an object that it points to, rebuilt with
/// other pointers. Only what the kernel reads need be set. Generated code uses
/// these as temporaries, which Clang never moves to a GPU's shared memory.
template <std::size_t Size, std::size_t Alignment> struct Image {
  Image() {} // NOLINT(modernize-use-equals-default): must not zero the bytes.
  explicit Image(const void *object) { __builtin_memcpy(bytes, object, Size); }

  template <class T> Image &with(std::size_t offset, T value) {
    using Anywhere [[gnu::aligned(1), gnu::may_alias]] = T;
    *reinterpret_cast<Anywhere *>(bytes + offset) = value;
    return *this;
  }

  void *address() { return bytes; }

  alignas(Alignment) unsigned char bytes[Size];
};

} // namespace apollo::detail
