#include "mpi/collectives/schedule.hpp"

#include <climits>

namespace apollo::mpi::detail::collectives {

ByteRange range_of(const Blocks &blocks) {
  ByteRange range;
  for (const Block &block : blocks)
    range = range.with(block.range());
  return range;
}

MPI_Count bytes_of(const Blocks &blocks) {
  MPI_Count bytes = 0;
  for (const Block &block : blocks)
    bytes += block.bytes();
  return bytes;
}

void Schedule::post(Action action, const Block &block, int peer) {
  if (block.bytes() == 0)
    return;
  written.push_back({action, peer, block, block});
  pending_peak = std::max(pending_peak, ++pending);
}

void Schedule::wait() {
  if (pending != 0)
    written.push_back({Action::wait, MPI_PROC_NULL, {}, {}});
  pending = 0;
}

void Schedule::sendrecv(const Block &sent, int to, const Block &received,
                        int from) {
  receive(received, from);
  send(sent, to);
  wait();
}

void Schedule::combine(const Block &left, const Block &right_and_result) {
  if (left.bytes() != 0)
    written.push_back({Action::combine, MPI_PROC_NULL, left, right_and_result});
}

void Schedule::copy(const Block &from, const Block &to) {
  if (from.bytes() == 0 || from.is_at(to))
    return;
  const bool is_plain =
      from.type->handle() == to.type->handle() && !to.type->has_gaps(to.count);
  written.push_back({is_plain ? Action::copy_bytes : Action::copy_elements,
                     MPI_PROC_NULL, from, to});
}

MPI_Aint Schedule::reserve(ByteRange range) {
  // It is the buffer's address that is aligned, as the application's would be.
  constexpr auto mask = static_cast<MPI_Aint>(scratch_alignment - 1);
  const MPI_Aint offset = (scratch_end - range.begin + mask) & ~mask;
  scratch_end = offset + range.end;
  return offset;
}

Block Schedule::reserve(int count, const Datatype &type) {
  return {Buffer::scratch, reserve(type.padded_range(count)), count, &type};
}

Block Schedule::join(const Blocks &blocks) {
  const Block &first = blocks.front();
  std::vector<int> counts;
  std::vector<MPI_Aint> offsets;
  for (const Block &block : blocks) {
    if (block.bytes() == 0)
      continue;
    if (!counts.empty() && counts.back() <= INT_MAX - block.count &&
        offsets.back() + counts.back() * block.type->extent() == block.offset) {
      counts.back() += block.count;
    } else {
      counts.push_back(block.count);
      offsets.push_back(block.offset);
    }
  }
  if (counts.empty())
    return first;
  if (counts.size() == 1)
    return {first.buffer, offsets[0], counts[0], first.type};

  joined_types.emplace_back(make_type(MPI_Type_create_hindexed, counts.size(),
                                      counts.data(), offsets.data(),
                                      first.type->handle()));
  return {first.buffer, 0, 1, &joined_types.back()};
}

} // namespace apollo::mpi::detail::collectives
