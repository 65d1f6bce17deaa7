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
    MPI_Group all = MPI_GROUP_NULL;
    MPI_Comm_group(pattern.comm, &all);
    MPI_Group_incl(all, static_cast<int>(ranks.size()), ranks.data(),
                   &neighbours);
    MPI_Group_free(&all);
  }
  PostEpochs(const PostEpochs &) = delete;
  PostEpochs &operator=(const PostEpochs &) = delete;
  ~PostEpochs() { MPI_Group_free(&neighbours); }

  void open(MPI_Win window) const {
    MPI_Win_post(neighbours, 0, window);
    MPI_Win_start(neighbours, 0, window);
  }

  static void close(MPI_Win window) {
    MPI_Win_complete(window);
    MPI_Win_wait(window);
  }

private:
  MPI_Group neighbours = MPI_GROUP_NULL;
};

template <class Epochs> class PutTransport final : public Transport {
public:
  explicit PutTransport(TransportParts given)
      : parts(std::move(given)), epochs(parts.pattern) {}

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
      : parts(std::move(given)), epochs(parts.pattern) {}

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
