// Put and Get. The origin describes its own array by a datatype, and the target
// copies between its array and its window.
#include "mpi/halo/transport.hpp"
#include "mpi/halo/window.hpp"

#include <set>
#include <utility>

namespace apollo::mpi::detail {
namespace {

/// Epochs of the whole communicator.
class FenceEpochs {
public:
  FenceEpochs(const TransportParts &, int Shift::*, int Shift::*) {}
  static void open(MPI_Win window) {
    MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  }
  static void close(MPI_Win window) {
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  }
};

/// Epochs among neighbours: post, start, complete and wait.
class PostEpochs {
public:
  PostEpochs(const TransportParts &parts, int Shift::*target,
             int Shift::*origin)
      : targets(group_of(parts, target)), origins(group_of(parts, origin)) {}
  PostEpochs(const PostEpochs &) = delete;
  PostEpochs &operator=(const PostEpochs &) = delete;
  ~PostEpochs() {
    for (MPI_Group *group : {&targets, &origins})
      if (*group != MPI_GROUP_NULL)
        MPI_Group_free(group);
  }

  void open(MPI_Win window) const {
    if (origins != MPI_GROUP_NULL)
      MPI_Win_post(origins, 0, window);
    if (targets != MPI_GROUP_NULL)
      MPI_Win_start(targets, 0, window);
  }

  void close(MPI_Win window) const {
    if (targets != MPI_GROUP_NULL)
      MPI_Win_complete(window);
    if (origins != MPI_GROUP_NULL)
      MPI_Win_wait(window);
  }

private:
  static MPI_Group group_of(const TransportParts &parts, int Shift::*peer) {
    std::set<int> distinct;
    for (const std::size_t shift : parts.round)
      distinct.insert(parts.pattern.shifts[shift].*peer);
    distinct.erase(MPI_PROC_NULL);
    MPI_Group group = MPI_GROUP_NULL;
    if (distinct.empty())
      return group;
    const std::vector<int> ranks(distinct.begin(), distinct.end());
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Comm_group(parts.pattern.comm, &all);
    MPI_Group_incl(all, static_cast<int>(ranks.size()), ranks.data(), &group);
    MPI_Group_free(&all);
    return group;
  }

  MPI_Group targets;
  MPI_Group origins;
};

template <class Epochs> class PutTransport final : public Transport {
public:
  explicit PutTransport(TransportParts given)
      : parts(std::move(given)), epochs(parts, &Shift::to, &Shift::from) {}

  void begin(HaloField field) override {
    const auto &[pattern, round, packing, window] = parts;
    epochs.open(window->handle);
    for (const std::size_t index : round) {
      const Shift &shift = pattern.shifts[index];
      if (!shift.sends())
        continue;
      const auto [address, count, type] = packing->pack(field, index);
      MPI_Put(address, count, type, shift.to, window->at_target[index],
              shift.size, MPI_BYTE, window->handle);
    }
  }

  void finish(HaloField field) override {
    const auto &[pattern, round, packing, window] = parts;
    epochs.close(window->handle);
    for (const std::size_t index : round)
      if (pattern.shifts[index].receives())
        field.unpack(index, window->slot(index));
  }

private:
  TransportParts parts;
  Epochs epochs;
};

template <class Epochs> class GetTransport final : public Transport {
public:
  explicit GetTransport(TransportParts given)
      : parts(std::move(given)), epochs(parts, &Shift::from, &Shift::to) {}

  void begin(HaloField field) override {
    const auto &[pattern, round, packing, window] = parts;
    for (const std::size_t index : round)
      if (pattern.shifts[index].sends())
        field.pack(index, window->slot(index));
    epochs.open(window->handle);
    for (const std::size_t index : round) {
      const Shift &shift = pattern.shifts[index];
      if (!shift.receives())
        continue;
      const auto [address, count, type] = packing->incoming(field, index);
      MPI_Get(address, count, type, shift.from, window->at_source[index],
              shift.size, MPI_BYTE, window->handle);
    }
  }

  void finish(HaloField field) override {
    const auto &[pattern, round, packing, window] = parts;
    epochs.close(window->handle);
    for (const std::size_t index : round)
      if (pattern.shifts[index].receives())
        packing->unpack(field, index);
  }

private:
  TransportParts parts;
  Epochs epochs;
};

} // namespace

std::unique_ptr<Transport> make_fence_put(TransportParts parts) {
  return std::make_unique<PutTransport<FenceEpochs>>(std::move(parts));
}

std::unique_ptr<Transport> make_fence_get(TransportParts parts) {
  return std::make_unique<GetTransport<FenceEpochs>>(std::move(parts));
}

std::unique_ptr<Transport> make_post_put(TransportParts parts) {
  return std::make_unique<PutTransport<PostEpochs>>(std::move(parts));
}

std::unique_ptr<Transport> make_post_get(TransportParts parts) {
  return std::make_unique<GetTransport<PostEpochs>>(std::move(parts));
}

} // namespace apollo::mpi::detail
