#include "mpi/halo/field.hpp"

#include "data/residency/block_copy.hpp"

namespace apollo::mpi::detail {

FieldLayout make_layout(const std::vector<BlockPair> &blocks) {
  FieldLayout layout;
  for (const BlockPair &pair : blocks) {
    const StridedBlock &block = pair.out;
    const auto plane =
        OwnedDatatype::make(MPI_Type_create_hvector, block.rows, block.row_size,
                            block.row_stride, MPI_BYTE);
    layout.push_back({pair, make_type(MPI_Type_create_hvector, block.planes, 1,
                                      block.plane_stride, plane.get())});
  }
  return layout;
}

void HaloField::pack(int shift, std::byte *packed) const {
  runtime::pack_block(packed, base, (*layout)[shift].blocks.out);
}

void HaloField::unpack(int shift, const std::byte *packed) const {
  runtime::unpack_block(base, (*layout)[shift].blocks.in, packed);
}

} // namespace apollo::mpi::detail
