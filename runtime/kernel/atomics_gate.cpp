#include "kernel/atomics_gate.hpp"

#include "support/immortal.hpp"
#include "support/offload_failure.hpp"

#include <omp.h>

#include <condition_variable>
#include <mutex>

namespace apollo::runtime {
namespace {

struct Gate {
  std::mutex mutex;
  std::condition_variable changed;
  unsigned on_host = 0;
  bool is_on_device = false;
};

thread_local unsigned on_this_thread = 0;

} // namespace

HostAtomics::HostAtomics() {
  Gate &gate = immortal<Gate>();
  std::unique_lock lock(gate.mutex);
  gate.changed.wait(lock, [&] { return !gate.is_on_device; });
  ++gate.on_host;
  ++on_this_thread;
}

HostAtomics::~HostAtomics() {
  Gate &gate = immortal<Gate>();
  const std::lock_guard lock(gate.mutex);
  --gate.on_host;
  --on_this_thread;
  gate.changed.notify_all();
}

DeviceAtomics::DeviceAtomics() {
  Gate &gate = immortal<Gate>();
  const bool may_be_nested = on_this_thread != 0 || omp_in_parallel() != 0;
  std::unique_lock lock(gate.mutex);
  gate.changed.wait(lock, [&] {
    return !gate.is_on_device && (may_be_nested || gate.on_host == 0);
  });
  if (gate.on_host != (omp_in_parallel() != 0 ? 0 : on_this_thread))
    throw OffloadFailure("other threads are making atomic updates on the host");
  gate.is_on_device = true;
}

DeviceAtomics::~DeviceAtomics() {
  Gate &gate = immortal<Gate>();
  const std::lock_guard lock(gate.mutex);
  gate.is_on_device = false;
  gate.changed.notify_all();
}

} // namespace apollo::runtime
