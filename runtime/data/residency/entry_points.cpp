// What apollo::Resident, and loops without a plan, call.
#include "data/residency/library_loops.hpp"
#include "data/residency/residency.hpp"
#include "support/messages.hpp"
#include "support/watch.hpp"

#include <apollo/detail/residency.hpp>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

using runtime::ByteRange;
using runtime::residency;

std::uint64_t add_resident(const void *data, std::size_t size, Mutability how) {
  if (size == 0)
    return 0;
  const ByteRange bytes = ByteRange::at(data, size);
  if (data == nullptr || bytes.empty() || size > PTRDIFF_MAX)
    runtime::fail("a Resident was given a null array or a negative size");
  residency().require_nothing_lost();
  const auto number = residency().add(bytes, how == Mutability::constant);
  runtime::prepare_libraries_for_residents();
  return number;
}

void remove_resident(std::uint64_t number, Ending how) {
  residency().remove(number, how);
}

bool has_its_array(std::uint64_t number) {
  residency().require_nothing_lost();
  return residency().has_handle(number);
}

void bring_to_host(const void *data, std::size_t size) {
  if (size != 0)
    residency().to_host(ByteRange::at(data, size));
}

void note_host_change(const void *data, std::size_t size) {
  if (size != 0)
    residency().host_changed(ByteRange::at(data, size));
}

void discard_resident(const void *data, std::size_t size) {
  if (size != 0)
    residency().discard(ByteRange::at(data, size));
}

void *begin_unplanned_loop() {
  if (!runtime::is_watching(watch_residents))
    return nullptr;
  residency().require_nothing_lost();
  return new auto(residency().pin_everything());
}

void end_unplanned_loop(void *lease) {
  auto *pin = static_cast<runtime::Residency::PinHandle *>(lease);
  residency().unpin(*pin);
  delete pin;
}

bool keep_residents_on_host() {
  residency().pin_everything();
  return true;
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
