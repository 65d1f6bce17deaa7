// Put and Get. The origin describes its own array by a datatype, and the target
// copies between its array and its window.
#pragma once

#include "mpi/halo/transport.hpp"

#include <set>

namespace apollo::mpi::detail {

/// Epochs of the whole communicator.
class FenceEpochs {
public:
  explicit FenceEpochs(const HaloPattern &) {}
  static void open(MPI_Win window) {
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  }
  static void close(MPI_Win window) {
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  }
};

/// Epochs among neighbours: post, start, complete and wait.
///
/// Every round has all neighbours in both groups, so that none can be an epoch
/// ahead. MPICH counts posts without looking at who sent them, and would take
/// an early one from one neighbour for the late one of another.
class PostEpochs {
public:
  explicit PostEpochs(const HaloPattern &pattern) {
    std::set<int> distinct;
    for (const Shift &shift : pattern.shifts)
      if (shift.sends())
        distinct.insert(shift.to);
    const std::vector<int> ranks(distinct.begin(), distinct.end());
    neighbours = OwnedGroup::make(MPI_Group_incl, group_of(pattern.comm).get(),
                                  ranks.size(), ranks.data());
  }

  void open(MPI_Win window) const {
    MPI_Win_post(neighbours.get(), 0, window);
    MPI_Win_start(neighbours.get(), 0, window);
  }

  static void close(MPI_Win window) {
    MPI_Win_complete(window);
    MPI_Win_wait(window);
  }

private:
  OwnedGroup neighbours;
};

template <class Epochs> class Put final : public Transport {
public:
  using Transport::Transport;

  void begin(HaloField field) override {
    const MPI_Win handle = window->handle.get();
    epochs.open(handle);
    for (const Shift &shift : sends) {
      const auto [address, count, type] = field.outgoing(shift.index);
      const MPI_Aint slot = window->offsets[shift.index].at_target;
      MPI_Put(address, count, type, shift.to, slot, shift.size, MPI_BYTE,
              handle);
    }
  }

  void finish(HaloField field) override {
    epochs.close(window->handle.get());
    for (const Shift &shift : receives)
      field.unpack(shift.index, window->slot(shift.index));
  }

private:
  Epochs epochs{pattern};
};

template <class Epochs> class Get final : public Transport {
public:
  using Transport::Transport;

  void begin(HaloField field) override {
    for (const Shift &shift : sends)
      field.pack(shift.index, window->slot(shift.index));
    const MPI_Win handle = window->handle.get();
    epochs.open(handle);
    for (const Shift &shift : receives) {
      const auto [address, count, type] = field.incoming(shift.index);
      const MPI_Aint slot = window->offsets[shift.index].at_source;
      MPI_Get(address, count, type, shift.from, slot, shift.size, MPI_BYTE,
              handle);
    }
  }

  void finish(HaloField) override { epochs.close(window->handle.get()); }

private:
  Epochs epochs{pattern};
};

} // namespace apollo::mpi::detail
