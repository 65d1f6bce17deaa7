// What <apollo/mpi/halo.hpp> calls.
#include "mpi/halo/deferred_destruction.hpp"
#include "mpi/support/agreement.hpp"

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
  if (exchanger != nullptr)
    destroy_or_defer(std::unique_ptr<Exchanger>(exchanger));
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
