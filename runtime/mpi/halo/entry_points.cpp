// What <apollo/mpi/halo.hpp> calls.
#include "mpi/halo/exchanger.hpp"
#include "mpi/support/agreement.hpp"
#include "support/locked.hpp"

#include <map>

namespace apollo::mpi {
inline namespace APOLLO_INTERFACE {

std::vector<std::string> halo_implementations() {
  std::vector<std::string> names;
  for (const detail::HaloImplementation &implementation :
       detail::implementation_table())
    names.push_back(implementation.alternative.name);
  return names;
}

} // namespace APOLLO_INTERFACE

namespace detail {
namespace {

/// By identity, so that all ranks have them in the same order.
using Exchangers = std::map<std::uint64_t, std::unique_ptr<Exchanger>>;

/// Freeing a window waits for all ranks, which could keep one that has an
/// exception from its handler. So if any has, all defer destroying the exchange
/// until they next make one together, or MPI is finalised.
using DeferredExchangers = runtime::Locked<Exchangers>;

/// Collective. Destroys what these very ranks have deferred.
void destroy_deferred(MPI_Comm comm) {
  Exchangers taken;
  std::string own;
  {
    const DeferredExchangers all;
    for (auto next = all->begin(); next != all->end();)
      if (const auto entry = next++;
          have_same_ranks(entry->second->handle(), comm)) {
        own += std::to_string(entry->first) + " ";
        taken.insert(all->extract(entry));
      }
  }
  // Another rank may still have one alive, or another thread have taken it.
  const std::string first = broadcast_items(comm, own);
  if (!first.empty() && holds_everywhere(comm, own == first))
    while (!taken.empty())
      taken.erase(taken.begin());
  DeferredExchangers()->merge(taken);
}

} // namespace

inline namespace APOLLO_INTERFACE {

UntypedHalo::UntypedHalo(MPI_Comm comm, const HaloShape &shape,
                         std::size_t element_size,
                         apollo::detail::BlockKernel kernel,
                         const std::string &implementation)
    : exchanger(
          new Exchanger(comm, shape, element_size, kernel, implementation)) {
  destroy_deferred(exchanger->handle());
}

UntypedHalo &UntypedHalo::operator=(UntypedHalo &&other) noexcept {
  UntypedHalo taken(std::move(other));
  std::swap(exchanger, taken.exchanger);
  return *this;
}

UntypedHalo::~UntypedHalo() {
  std::unique_ptr<Exchanger> owned(exchanger);
  if (!owned)
    return;
  const std::uint64_t identity = owned->identity();
  if (!owned->shut_down())
    DeferredExchangers()->emplace(identity, std::move(owned));
}

Exchanger &UntypedHalo::get() const {
  if (exchanger == nullptr)
    raise_here(halo_operation, "this HaloExchange has been moved from");
  return *exchanger;
}

std::size_t UntypedHalo::bytes() const { return get().bytes(); }

void UntypedHalo::exchange(void *array) {
  get().start(array, false);
  get().wait();
}

void UntypedHalo::start(void *array) { get().start(array, true); }

void UntypedHalo::wait() { get().wait(); }

Choice UntypedHalo::choice() const { return get().choice(); }

} // namespace APOLLO_INTERFACE
} // namespace detail
} // namespace apollo::mpi
