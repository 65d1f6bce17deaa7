#include "data/residency/library_loops.hpp"

#include "device/loader/loaded_objects.hpp"
#include "support/immortal.hpp"
#include "support/watch.hpp"

#include <apollo/detail/residency.hpp>

#include <mutex>
#include <utility>
#include <vector>

namespace apollo::runtime {
namespace {

struct Preparations {
  std::mutex mutex;
  std::vector<void (*)()> pending;
};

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
  auto &preparations = immortal<Preparations>();
  const std::lock_guard lock(preparations.mutex);
  for (const auto prepare : std::exchange(preparations.pending, {}))
    prepare();
}

} // namespace apollo::runtime

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

void call_before_residents_move(void (*prepare)()) {
  using namespace runtime;
  keep_loaded(*object_around(reinterpret_cast<const void *>(prepare)));
  auto &preparations = immortal<Preparations>();
  std::unique_lock lock(preparations.mutex);
  preparations.pending.push_back(prepare);
  lock.unlock();
  prepare_libraries_for_residents();
}

void announce_library_loop(bool is_announced) {
  runtime::nest.is_announced = is_announced;
}

void begin_library_loop() {
  runtime::LoopNest &nest = runtime::nest;
  ++nest.depth;
  if (!nest.is_announced && nest.pin == nullptr) {
    nest.pin = begin_unplanned_loop();
    nest.depth_of_pin = nest.depth;
  }
}

void end_library_loop() {
  runtime::LoopNest &nest = runtime::nest;
  // It may have begun before its library started to report.
  if (nest.depth == 0)
    return;
  if (nest.depth-- == nest.depth_of_pin && nest.pin != nullptr)
    end_unplanned_loop(std::exchange(nest.pin, nullptr));
}

} // namespace APOLLO_INTERFACE
} // namespace apollo::detail
