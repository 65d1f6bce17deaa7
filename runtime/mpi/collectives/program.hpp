// One rank's part in an algorithm, as a list of steps that can run on any
// buffers. Writing it once leaves nothing to compute or allocate in a call.
#pragma once

#include "mpi/collectives/element_type.hpp"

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
  const ElementType *type = nullptr;

  MPI_Count bytes() const { return count * type->size(); }
  Block part(MPI_Aint first, int elements) const {
    return {buffer, offset + first * type->extent(), elements, type};
  }
  Span span() const {
    const Span data = type->data_span(count);
    return {offset + data.begin, offset + data.end};
  }
  bool is_at(const Block &other) const {
    return buffer == other.buffer && offset == other.offset;
  }
};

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
  Block source;
  Block target;
};

/// Steps on no bytes are left out. Both ends of a message know its length.
class Program {
public:
  static constexpr std::size_t scratch_alignment = 64;

  /// These two only begin a message. Its block is in use until wait().
  void send(const Block &block, int peer);
  void receive(const Block &block, int peer);
  /// The next wait() lasts until the peer has begun to receive it.
  void send_synchronously(const Block &block, int peer);
  void wait();
  void combine(const Block &left, const Block &right_and_result);
  void copy(const Block &from, const Block &to);

  /// Scratch memory for a span of a buffer. Returns that buffer's offset.
  MPI_Aint reserve(Span span);
  Block reserve(int count, const ElementType &type);
  /// Blocks of one type in one buffer, as a single message.
  Block join(const std::vector<Block> &blocks);

  const std::vector<Step> &steps() const { return written; }
  std::size_t scratch_size() const { return scratch_end; }
  std::size_t most_pending() const { return pending_peak; }

private:
  void post(const Step &step);

  std::vector<Step> written;
  std::list<ElementType> joined_types;
  MPI_Aint scratch_end = 0;
  std::size_t pending = 0;
  std::size_t pending_peak = 0;
};

} // namespace apollo::mpi::detail::collectives
