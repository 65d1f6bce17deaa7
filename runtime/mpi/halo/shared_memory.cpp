// Neighbours on one node pack into, and unpack from, memory that they share.
// The others get messages.
//
// Two neighbours have two slots between them, and each writes the one that it
// read in the exchange before. That slot is free without an acknowledgement,
// and is already in the writer's cache. The only synchronisation is the number
// of the exchange, which the writer stores after the cells.
#include "mpi/halo/transport.hpp"
#include "mpi/halo/window.hpp"

#include <atomic>
#include <thread>
#include <utility>

namespace apollo::mpi::detail {
namespace {

using Stamp = std::atomic<std::uint64_t>;
static_assert(Stamp::is_always_lock_free &&
              sizeof(Stamp) == HaloWindow::flag_size);

/// A few microseconds, within which a running neighbour mostly answers.
constexpr int spins_before_yielding = 128;

void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

bool is_on_node(int rank, MPI_Comm comm, MPI_Comm node) {
  MPI_Group all = MPI_GROUP_NULL;
  MPI_Group near = MPI_GROUP_NULL;
  MPI_Comm_group(comm, &all);
  MPI_Comm_group(node, &near);
  int on_node = MPI_UNDEFINED;
  MPI_Group_translate_ranks(all, 1, &rank, near, &on_node);
  MPI_Group_free(&near);
  MPI_Group_free(&all);
  return on_node != MPI_UNDEFINED;
}

class SharedSlots final : public Transport {
public:
  explicit SharedSlots(TransportParts parts)
      : window(std::move(parts.window)), remote(parts.pattern) {
    for (const std::size_t index : parts.round) {
      Shift &shift = remote.shifts[index];
      if (!shift.sends() || !is_on_node(shift.to, remote.comm, window->node))
        continue;
      const std::size_t back = remote.opposite(index);
      links.push_back({index, back, window->slot(index),
                       window->slot_at(window->at_source[back]),
                       (shift.size + sizeof(Stamp) - 1) / sizeof(Stamp)});
      shift.to = remote.shifts[back].from = MPI_PROC_NULL;
    }
    for (const Shift &shift : remote.shifts)
      if (shift.sends() && !messages)
        messages = make_isend_irecv({remote, parts.round, parts.packing, {}});
  }

  void begin(HaloField field) override {
    if (messages)
      messages->begin(field);
    ++exchanges;
    for (const Link &link : links) {
      field.pack(link.shift_out, link.out);
      link.stamp_of(link.out).store(exchanges, std::memory_order_release);
    }
  }

  void finish(HaloField field) override {
    // What neighbours send first comes in through the last link.
    for (auto link = links.rbegin(); link != links.rend(); ++link) {
      await(link->stamp_of(link->in));
      field.unpack(link->shift_in, link->in);
      std::swap(link->in, link->out);
    }
    if (messages)
      messages->finish(field);
  }

private:
  /// The traffic with one neighbour, in both directions.
  struct Link {
    std::size_t shift_out;
    std::size_t shift_in;
    std::byte *out;
    std::byte *in;
    std::size_t words; ///< Before the stamp.

    Stamp &stamp_of(std::byte *slot) const {
      return reinterpret_cast<Stamp *>(slot)[words];
    }
  };

  /// The neighbour may need this core, or be stuck in a call that needs this
  /// rank's MPI to make progress.
  void await(const Stamp &stamp) const {
    const int unused_tag = static_cast<int>(remote.shifts.size());
    int spins = 0;
    while (stamp.load(std::memory_order_acquire) != exchanges) {
      if (spins < spins_before_yielding) {
        ++spins;
        pause_briefly();
        continue;
      }
      int found = 0;
      MPI_Iprobe(MPI_ANY_SOURCE, unused_tag, remote.comm, &found,
                 MPI_STATUS_IGNORE);
      std::this_thread::yield();
    }
  }

  std::shared_ptr<HaloWindow> window;
  HaloPattern remote; ///< Without the neighbours on this node.
  std::vector<Link> links;
  std::unique_ptr<Transport> messages;
  std::uint64_t exchanges = 0;
};

} // namespace

std::unique_ptr<Transport> make_shared_memory(TransportParts parts) {
  return std::make_unique<SharedSlots>(std::move(parts));
}

} // namespace apollo::mpi::detail
