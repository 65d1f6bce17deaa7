// Copies between strided blocks in the host's memory.
#pragma once

#include <apollo/detail/blocks.hpp>

#include <cstddef>
#include <cstring>

namespace apollo::runtime {

using detail::StridedBlock;

/// The same planes and rows with no gaps between them.
inline StridedBlock without_gaps(StridedBlock block, std::size_t offset = 0) {
  block.offset = offset;
  block.row_stride = block.row_size;
  block.plane_stride = block.row_size * block.rows;
  return block;
}

/// A `RowSize` of zero stands for any.
template <std::size_t RowSize>
void copy_rows(std::byte *to_base, const StridedBlock to,
               const std::byte *from_base, const StridedBlock from) {
  for (std::size_t plane = 0; plane < to.planes; ++plane) {
    std::byte *target = to_base + to.offset + (plane * to.plane_stride);
    const std::byte *source =
        from_base + from.offset + (plane * from.plane_stride);
    for (std::size_t row = 0; row < to.rows; ++row)
      std::memcpy(target + (row * to.row_stride),
                  source + (row * from.row_stride),
                  RowSize != 0 ? RowSize : to.row_size);
  }
}

/// The blocks have the same planes and rows. Across the contiguous axis a row
/// is one or two cells, which cost less to move than a call of memcpy does.
inline void copy_block(std::byte *to_base, const StridedBlock &to,
                       const std::byte *from_base, const StridedBlock &from) {
  switch (to.row_size) {
  case 1:
    return copy_rows<1>(to_base, to, from_base, from);
  case 2:
    return copy_rows<2>(to_base, to, from_base, from);
  case 4:
    return copy_rows<4>(to_base, to, from_base, from);
  case 8:
    return copy_rows<8>(to_base, to, from_base, from);
  case 12:
    return copy_rows<12>(to_base, to, from_base, from);
  case 16:
    return copy_rows<16>(to_base, to, from_base, from);
  case 24:
    return copy_rows<24>(to_base, to, from_base, from);
  case 32:
    return copy_rows<32>(to_base, to, from_base, from);
  default:
    return copy_rows<0>(to_base, to, from_base, from);
  }
}

inline void pack_block(std::byte *packed, const std::byte *array,
                       const StridedBlock &block) {
  copy_block(packed, without_gaps(block), array, block);
}

inline void unpack_block(std::byte *array, const StridedBlock &block,
                         const std::byte *packed) {
  copy_block(array, block, packed, without_gaps(block));
}

} // namespace apollo::runtime
