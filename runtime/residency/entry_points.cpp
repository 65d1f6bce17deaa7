// What apollo::Resident, and loops without a plan, call.
#include "residency/residency.hpp"
#include "support/messages.hpp"
#include "support/watch.hpp"

#include <apollo/detail/residency.hpp>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

using runtime::ByteRange;
using runtime::residency;

void add_resident(const void *data, std::size_t size, Mutability how) {
  if (size == 0)
    return;
  const ByteRange bytes = ByteRange::at(data, size);
  if (data == nullptr || bytes.empty() || size > PTRDIFF_MAX)
    runtime::fail("a Resident was given a null array or a negative size");
  residency().add(bytes, how == Mutability::constant);
}

void remove_resident(const void *data, std::size_t size) {
  if (size != 0)
    residency().remove(ByteRange::at(data, size));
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
