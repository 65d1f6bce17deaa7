#include "mpi/halo/field.hpp"

#include "data/residency/block_copy.hpp"

namespace apollo::mpi::detail {
namespace {

OwnedDatatype datatype_of(const StridedBlock &block) {
  MPI_Datatype plane = MPI_DATATYPE_NULL;
  MPI_Datatype whole = MPI_DATATYPE_NULL;
  MPI_Type_create_hvector(
      static_cast<int>(block.rows), static_cast<int>(block.row_size),
      static_cast<MPI_Aint>(block.row_stride), MPI_BYTE, &plane);
  MPI_Type_create_hvector(static_cast<int>(block.planes), 1,
                          static_cast<MPI_Aint>(block.plane_stride), plane,
                          &whole);
  MPI_Type_free(&plane);
  return commit(whole);
}

} // namespace

FieldLayout make_layout(const std::vector<BlockPair> &blocks) {
  FieldLayout layout;
  for (const BlockPair &pair : blocks)
    layout.push_back({pair, datatype_of(pair.out)});
  return layout;
}

void HaloField::pack(int shift, std::byte *packed) const {
  runtime::pack_block(packed, base, (*layout)[shift].blocks.out);
}

void HaloField::unpack(int shift, const std::byte *packed) const {
  runtime::unpack_block(base, (*layout)[shift].blocks.in, packed);
}

} // namespace apollo::mpi::detail
