#include "mpi/halo/field.hpp"

#include "data/residency/block_copy.hpp"

#include <utility>

namespace apollo::mpi::detail {
namespace {

MPI_Datatype datatype_of(const StridedBlock &block) {
  MPI_Datatype plane = MPI_DATATYPE_NULL;
  MPI_Datatype whole = MPI_DATATYPE_NULL;
  MPI_Type_create_hvector(
      static_cast<int>(block.rows), static_cast<int>(block.row_size),
      static_cast<MPI_Aint>(block.row_stride), MPI_BYTE, &plane);
  MPI_Type_create_hvector(static_cast<int>(block.planes), 1,
                          static_cast<MPI_Aint>(block.plane_stride), plane,
                          &whole);
  MPI_Type_free(&plane);
  MPI_Type_commit(&whole);
  return whole;
}

} // namespace

FieldLayout::FieldLayout(std::vector<BlockPair> blocks)
    : pairs(std::move(blocks)) {
  for (const BlockPair &pair : pairs)
    types.push_back(datatype_of(pair.out));
}

FieldLayout::~FieldLayout() {
  for (MPI_Datatype &type : types)
    MPI_Type_free(&type);
}

void HaloField::pack(std::size_t shift, std::byte *packed) const {
  runtime::pack_block(packed, base, layout->blocks(shift).out);
}

void HaloField::unpack(std::size_t shift, const std::byte *packed) const {
  runtime::unpack_block(base, layout->blocks(shift).in, packed);
}

} // namespace apollo::mpi::detail
