// What apollo::Resident calls, and the loops that nobody analysed: those with
// no plan, and those that a portability library reports, whoever compiled them.
#include "data/residency/residency.hpp"
#include "device/loader/loaded_objects.hpp"
#include "support/locked.hpp"
#include "support/messages.hpp"
#include "support/watch.hpp"

namespace apollo::runtime {
namespace {

using PendingPreparations = Locked<std::vector<void (*)()>>;

/// An exception skips a loop's end. Its pin then keeps all data on the host.
struct LoopNest {
  bool is_announced = false;
  unsigned depth = 0;
  /// Of the outermost loop that was not announced.
  void *pin = nullptr;
  unsigned depth_of_pin = 0;
};

thread_local LoopNest nest;

} // namespace

void prepare_libraries_for_residents() {
  if (!is_watching(detail::watch_residents))
    return;
  const PendingPreparations pending;
  for (const auto prepare : std::exchange(*pending, {}))
    prepare();
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

using namespace runtime;

std::uint64_t add_resident(const void *data, std::size_t size, Mutability how) {
  if (size == 0)
    return 0;
  const ByteRange bytes = ByteRange::at(data, size);
  if (data == nullptr || bytes.empty() || size > PTRDIFF_MAX)
    fail("a Resident was given a null array or a negative size");
  residency().require_nothing_lost();
  const auto number = residency().add(bytes, how == Mutability::constant);
  prepare_libraries_for_residents();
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
  if (!is_watching(watch_residents))
    return nullptr;
  residency().require_nothing_lost();
  return new auto(residency().pin_everything());
}

void end_unplanned_loop(void *pin) {
  auto *handle = static_cast<Residency::PinHandle *>(pin);
  residency().unpin(*handle);
  delete handle;
}

bool may_residents_move() { return is_watching(watch_residents); }

bool keep_residents_on_host() {
  residency().pin_everything();
  return true;
}

void call_before_residents_move(void (*prepare)()) {
  keep_loaded(*object_around(reinterpret_cast<const void *>(prepare)));
  PendingPreparations()->push_back(prepare);
  prepare_libraries_for_residents();
}

void announce_library_loop(bool is_announced) {
  nest.is_announced = is_announced;
}

void begin_library_loop() {
  ++nest.depth;
  if (!nest.is_announced && nest.pin == nullptr) {
    nest.pin = begin_unplanned_loop();
    nest.depth_of_pin = nest.depth;
  }
}

void end_library_loop() {
  // It may have begun before its library started to report.
  if (nest.depth == 0)
    return;
  if (nest.depth-- == nest.depth_of_pin && nest.pin != nullptr)
    end_unplanned_loop(std::exchange(nest.pin, nullptr));
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
