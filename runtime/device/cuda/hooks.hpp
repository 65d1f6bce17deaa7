// Stands between libomptarget and the driver. Left alone, libomptarget opens a
// context on every GPU before `main`, ends the program when any call fails, and
// waits after each copy.
//
// A hook changes a call only while this thread is in one of the functions
// below, or if it is passed a handle that they gave out.
#pragma once

#include "device/cuda/gpu.hpp"

#include <apollo/detail/atomic.hpp>

#include <deque>
#include <functional>
#include <vector>

namespace apollo::runtime::cuda {

/// Returns what went wrong, or nothing. `gpus` are all, by ordinal, for good.
std::string install_hooks(std::deque<Gpu> &gpus);

/// Runs `registration`, in which libomptarget finds only the `shown` GPUs and
/// opens none. Returns those that it has added to its devices, in order.
std::vector<Gpu *> enumerate_gpus(const std::vector<Gpu *> &shown,
                                  const std::function<void()> &registration);

struct GuardedRun {
  Status status = success;
  /// What the GPU could not do.
  const char *action = nullptr;
  /// libomptarget's state is now wrong, or the context is broken.
  bool is_permanent = false;
  bool has_started_kernel = false;
};

/// Runs `region`, which calls libomptarget, in the GPU's own stream and between
/// the copies, with one wait for all. libomptarget is told of no failure: after
/// one, `has_failed` is set at once, and no kernel starts.
GuardedRun run_guarded(Gpu &gpu, int device, const Copies &before,
                       const std::function<void()> &region, const Copies &after,
                       detail::Atomic<bool> &has_failed);

} // namespace apollo::runtime::cuda
