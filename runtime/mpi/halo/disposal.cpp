#include "mpi/halo/disposal.hpp"

#include "mpi/support/agreement.hpp"
#include "support/immortal.hpp"

#include <map>
#include <mutex>

namespace apollo::mpi::detail {
namespace {

/// By identity, so that all ranks have them in the same order.
using Exchangers = std::map<std::uint64_t, std::unique_ptr<Exchanger>>;

class Leftovers {
public:
  void add(Exchangers more) {
    const std::lock_guard lock(mutex);
    all.merge(more);
  }

  Exchangers take_with_ranks_of(MPI_Comm comm) {
    const std::lock_guard lock(mutex);
    Exchangers taken;
    for (auto next = all.begin(); next != all.end();) {
      const auto entry = next++;
      int relation = MPI_UNEQUAL;
      MPI_Comm_compare(entry->second->handle(), comm, &relation);
      if (relation != MPI_UNEQUAL)
        taken.insert(all.extract(entry));
    }
    return taken;
  }

private:
  std::mutex mutex;
  Exchangers all;
};

} // namespace

void dispose_of(std::unique_ptr<Exchanger> exchanger) {
  const std::uint64_t identity = exchanger->identity();
  if (exchanger->retire())
    return;
  Exchangers one;
  one.emplace(identity, std::move(exchanger));
  runtime::immortal<Leftovers>().add(std::move(one));
}

void destroy_leftovers(MPI_Comm comm) {
  auto &leftovers = runtime::immortal<Leftovers>();
  Exchangers taken = leftovers.take_with_ranks_of(comm);
  // Another rank may still have one alive, or another thread have taken it.
  std::string own;
  for (const auto &entry : taken)
    own += std::to_string(entry.first) + " ";
  std::string first = own;
  broadcast_text(comm, first);
  if (first.empty() || !holds_everywhere(comm, own == first))
    return leftovers.add(std::move(taken));
  while (!taken.empty())
    taken.erase(taken.begin());
}

} // namespace apollo::mpi::detail
