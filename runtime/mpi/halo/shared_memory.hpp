// Neighbours on one node pack into, and unpack from, memory that they share.
// The others get messages.
//
// Two neighbours have two slots between them, and each writes the one that it
// read in the exchange before. That slot is free without an acknowledgement,
// and is already in the writer's cache. The only synchronisation is a flag with
// the number of the exchange, which the writer stores after the cells.
#pragma once

#include "mpi/halo/two_sided.hpp"

#include <atomic>
#include <optional>
#include <thread>

namespace apollo::mpi::detail {

/// Takes a round of all shifts, and no MPI_Pack.
class SharedMemory final : public Transport {
public:
  explicit SharedMemory(TransportParts parts) : Transport(parts) {
    for (const Shift &shift : sends) {
      if (!is_on_node(shift.to))
        continue;
      const int back = pattern.opposite(shift);
      links.push_back({shift.index, back, window->slot(shift.index),
                       window->slot_at(window->offsets[back].at_source),
                       (shift.size + sizeof(Flag) - 1) / sizeof(Flag)});
      parts.round[shift.index].to = parts.round[back].from = MPI_PROC_NULL;
    }
    if (links.size() < sends.size())
      off_node.emplace(parts);
    packing.reset(); // Only messages need its buffers.
  }

  void begin(HaloField field) override {
    if (off_node)
      off_node->begin(field);
    ++exchanges;
    for (const Link &link : links) {
      field.pack(link.shift_out, link.out);
      link.flag_of(link.out).store(exchanges, std::memory_order_release);
    }
  }

  void finish(HaloField field) override {
    // What neighbours send first comes in through the last link.
    for (auto link = links.rbegin(); link != links.rend(); ++link) {
      await(link->flag_of(link->in));
      field.unpack(link->shift_in, link->in);
      std::swap(link->in, link->out);
    }
    if (off_node)
      off_node->finish(field);
  }

private:
  using Flag = std::atomic<std::uint64_t>;
  static_assert(Flag::is_always_lock_free &&
                sizeof(Flag) == HaloWindow::flag_size);

  /// A few microseconds, within which a running neighbour mostly answers.
  static constexpr int spins_before_yielding = 128;

  /// The traffic with one neighbour, in both directions.
  struct Link {
    int shift_out;
    int shift_in;
    std::byte *out;
    std::byte *in;
    std::size_t words; ///< Before the flag.

    Flag &flag_of(std::byte *slot) const {
      return reinterpret_cast<Flag *>(slot)[words];
    }
  };

  static void pause_briefly() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }

  bool is_on_node(int rank) const {
    return query(MPI_Group_translate_ranks, group_of(comm).get(), 1, &rank,
                 group_of(window->node).get()) != MPI_UNDEFINED;
  }

  /// The neighbour may need this core, or be stuck in a call that needs this
  /// rank's MPI to make progress.
  void await(const Flag &flag) const {
    int spins = 0;
    while (flag.load(std::memory_order_acquire) != exchanges) {
      if (spins < spins_before_yielding) {
        ++spins;
        pause_briefly();
        continue;
      }
      int found = 0;
      MPI_Iprobe(MPI_ANY_SOURCE, unused_tag, comm, &found, MPI_STATUS_IGNORE);
      std::this_thread::yield();
    }
  }

  int unused_tag = static_cast<int>(pattern.shifts.size());
  std::vector<Link> links;
  std::optional<PostedReceives<SendCall::isend>> off_node;
  std::uint64_t exchanges = 0;
};

} // namespace apollo::mpi::detail
