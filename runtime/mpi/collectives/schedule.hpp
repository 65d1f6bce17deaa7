// One rank's part in an algorithm, as a list of steps that can run on any
// buffers. Building it once leaves nothing to compute or allocate in a call.
#pragma once

#include "mpi/collectives/datatype.hpp"

#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

namespace apollo::mpi::detail::collectives {

enum class Buffer : std::uint8_t { send, receive, scratch };

/// Successive elements in one of the buffers.
struct Block {
  Buffer buffer = Buffer::send;
  MPI_Aint offset = 0; ///< In bytes.
  int count = 0;
  const Datatype *type = nullptr;

  MPI_Count bytes() const { return count * type->size(); }
  Block part(MPI_Aint first, int elements) const {
    return {buffer, offset + first * type->extent(), elements, type};
  }
  ByteRange range() const { return type->data_range(count).moved_by(offset); }
  bool is_at(const Block &other) const {
    return buffer == other.buffer && offset == other.offset;
  }
};

using Blocks = std::vector<Block>;
ByteRange range_of(const Blocks &blocks);
MPI_Count bytes_of(const Blocks &blocks);

enum class Action : std::uint8_t {
  send,
  send_synchronously,
  receive,
  wait,       ///< For all messages so far.
  combine,    ///< target = source op target
  copy_bytes, ///< Between equal layouts without gaps.
  copy_elements
};

struct Step {
  Action action;
  int peer;
  Block source; ///< A message has its block as both.
  Block target;
};

/// Steps on no bytes are left out. Both ends of a message know its length.
class Schedule {
public:
  static constexpr std::size_t scratch_alignment = 64;

  Schedule(int rank, int ranks, bool is_in_place)
      : rank(rank), ranks(ranks), is_in_place(is_in_place) {}

  const int rank;
  const int ranks;
  const bool is_in_place; ///< The messages must not depend on it.
  /// The rank so many places on, round the ring.
  int neighbour(int places) const { return (rank + places + ranks) % ranks; }

  /// These two only begin a message. Its block is in use until wait().
  void send(const Block &block, int peer) { post(Action::send, block, peer); }
  void receive(const Block &block, int peer) {
    post(Action::receive, block, peer);
  }
  /// The next wait() lasts until the peer has begun to receive it.
  void send_synchronously(const Block &block, int peer) {
    post(Action::send_synchronously, block, peer);
  }
  void wait();
  /// Includes a wait().
  void sendrecv(const Block &sent, int to, const Block &received, int from);
  void combine(const Block &left, const Block &right_and_result);
  void copy(const Block &from, const Block &to);

  /// Scratch memory for a range of a buffer. Returns that buffer's offset.
  MPI_Aint reserve(ByteRange range);
  Block reserve(int count, const Datatype &type);
  /// Blocks of one type in one buffer, as a single message.
  Block join(const Blocks &blocks);

  const std::vector<Step> &steps() const { return written; }
  std::size_t scratch_size() const { return scratch_end; }
  std::size_t max_pending() const { return pending_peak; }

private:
  void post(Action action, const Block &block, int peer);

  std::vector<Step> written;
  std::list<Datatype> joined_types;
  MPI_Aint scratch_end = 0;
  std::size_t pending = 0;
  std::size_t pending_peak = 0;
};

} // namespace apollo::mpi::detail::collectives
