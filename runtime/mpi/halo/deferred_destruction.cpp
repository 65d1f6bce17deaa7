#include "mpi/halo/deferred_destruction.hpp"

#include "mpi/support/agreement.hpp"
#include "support/immortal.hpp"

#include <map>
#include <mutex>

namespace apollo::mpi::detail {
namespace {

/// By identity, so that all ranks have them in the same order.
using Exchangers = std::map<std::uint64_t, std::unique_ptr<Exchanger>>;

class DeferredExchangers {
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
      if (have_same_ranks(entry->second->handle(), comm))
        taken.insert(all.extract(entry));
    }
    return taken;
  }

private:
  std::mutex mutex;
  Exchangers all;
};

} // namespace

void destroy_or_defer(std::unique_ptr<Exchanger> exchanger) {
  const std::uint64_t identity = exchanger->identity();
  if (exchanger->shut_down())
    return;
  Exchangers one;
  one.emplace(identity, std::move(exchanger));
  runtime::immortal<DeferredExchangers>().add(std::move(one));
}

void destroy_deferred(MPI_Comm comm) {
  auto &deferred = runtime::immortal<DeferredExchangers>();
  Exchangers taken = deferred.take_with_ranks_of(comm);
  // Another rank may still have one alive, or another thread have taken it.
  std::string own;
  for (const auto &entry : taken)
    own += std::to_string(entry.first) + " ";
  std::string first = own;
  broadcast_text(comm, first);
  if (first.empty() || !holds_everywhere(comm, own == first))
    return deferred.add(std::move(taken));
  while (!taken.empty())
    taken.erase(taken.begin());
}

} // namespace apollo::mpi::detail
