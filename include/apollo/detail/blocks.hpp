// Packs strided parts of a Resident array where it is, on its device.
#pragma once

#include <apollo/detail/atomic.hpp>
#include <apollo/detail/context.hpp>
#include <apollo/detail/interface.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

/// Planes of rows, each of them contiguous. Sizes and strides are in bytes.
struct StridedBlock {
  std::size_t offset;
  std::size_t row_size;
  std::size_t rows;
  std::size_t row_stride;
  std::size_t planes;
  std::size_t plane_stride;

  std::size_t size() const { return row_size * rows * planes; }
};

enum class Towards : bool { packed, array };

/// A copy within one device's memory.
struct BlockCopy {
  int device;
  std::uintptr_t array;
  std::uintptr_t packed;
  StridedBlock block;
  Towards towards;
};

/// Returns false if the device cannot run it.
using BlockKernel = bool (*)(const BlockCopy &);

/// The runtime has no code for the application's devices, and libomptarget's
/// rectangular copy is one transfer for each row. So this is compiled with the
/// application. Files share it, as they do any template of the same arguments.
template <class Word>
bool copy_block_on_device([[maybe_unused]] const BlockCopy &copy) {
#if defined(_OPENMP) && defined(__clang__)
  const std::uintptr_t array = copy.array + copy.block.offset;
  const std::uintptr_t packed = copy.packed;
  const std::size_t words = copy.block.size() / sizeof(Word);
  const std::size_t row_words = copy.block.row_size / sizeof(Word);
  const std::size_t rows = copy.block.rows;
  const std::size_t row_stride = copy.block.row_stride;
  const std::size_t plane_stride = copy.block.plane_stride;
  const bool packs = copy.towards == Towards::packed;
  Atomic<bool> has_no_image{false};
  const auto flag = reinterpret_cast<std::uintptr_t>(&has_no_image);
  // Addresses are numbers, so that nothing is mapped.
  // NOLINTBEGIN(performance-no-int-to-ptr)
#pragma omp target teams distribute parallel for device(copy.device)
  for (std::size_t i = 0; i < words; ++i) {
    // Not `if constexpr`: host and device must capture the same variables.
    if (in_device_code()) {
      const std::size_t row = i / row_words;
      Word &strided =
          reinterpret_cast<Word *>(array + (row / rows * plane_stride) +
                                   (row % rows * row_stride))[i % row_words];
      Word &dense = reinterpret_cast<Word *>(packed)[i];
      (packs ? dense : strided) = packs ? strided : dense;
    } else {
      reinterpret_cast<Atomic<bool> *>(flag)->store(true);
    }
  }
  // NOLINTEND(performance-no-int-to-ptr)
  return !has_no_image.load();
#else
  return false;
#endif
}

} // namespace APOLLO_INTERFACE

/// The widest word in which an array of `T` can be copied.
template <class T>
using WordOf = std::conditional_t<
    alignof(T) % 8 == 0, std::uint64_t,
    std::conditional_t<alignof(T) % 4 == 0, std::uint32_t, unsigned char>>;

} // namespace apollo::detail
