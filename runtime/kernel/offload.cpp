#include "kernel/offload.hpp"

#include "data/staging/extent_check.hpp"
#include "data/staging/relocations.hpp"
#include "data/staging/transfers.hpp"
#include "device/missing_kernels.hpp"
#include "device/rank_device.hpp"
#include "kernel/launch_observer.hpp"
#include "support/containers.hpp"
#include "support/scope_exit.hpp"

#include <algorithm>
#include <list>
#include <utility>

namespace apollo::runtime {
namespace {

void run_variant(const Device &device, OffloadVariant variant,
                 detail::DeviceLaunch launch, const Copies &before,
                 const Copies &after) {
  device.launch(
      before,
      [&, observer = device_observer](detail::Atomic<bool> &has_failed) {
        // This may be another thread.
        auto *const own = std::exchange(device_observer, observer);
        launch.failure_flag = reinterpret_cast<std::uintptr_t>(&has_failed);
        launch_failure = &has_failed;
        variant(launch);
        launch_failure = nullptr;
        device_observer = own;
      },
      after);
}

/// If it `writes_in_place`, the host could not start again after a failure.
void run_kernel(const Device &device, OffloadVariant variant,
                const detail::DeviceLaunch &launch, const Copies &before,
                const Copies &after, bool writes_in_place) {
  try {
    run_variant(device, variant, launch, before, after);
  } catch (const KernelFailure &failure) {
    if (writes_in_place)
      fail_with_results_lost(failure);
    throw;
  }
  if (device_observer != nullptr)
    device_observer->note_device_launch();
}

/// The globals that generated code links, as far as the application has not
/// mapped them itself.
std::vector<AccessRange> globals_to_link(const Offload &request,
                                         const Device &device) {
  std::vector<AccessRange> globals;
  for (std::size_t i = 0; i < request.description.inputs.size(); ++i) {
    const Input &input = request.description.inputs[i];
    if (input.global == nullptr || input.link != detail::Link::generated)
      continue;
    const ByteRange bytes = ByteRange::at(input.global, input.global_size);
    std::vector<Mapping> mapped = mappings().find(bytes);
    const auto there = std::find_if(mapped.begin(), mapped.end(), [&](auto &m) {
      return m.device == device.number();
    });
    if (there == mapped.end())
      globals.push_back({i, Use::read, bytes, true});
    else if (!there->bytes.contains(bytes))
      throw OffloadFailure("only a part of a global that it uses is mapped");
  }
  return globals;
}

/// libomptarget gives its copies no more alignment than its allocator does.
DeviceAllocation allocation_for(const Offload &request, const Device &device,
                                const Mapping &mapping) {
  DeviceAllocation allocation = device.allocation_of(mapping);
  const auto &inputs = request.description.inputs;
  // Device code finds a global by its name, and so in no other place.
  const auto is_mapped_global = [&](const Input &input) {
    return mapping.bytes.overlaps(
        ByteRange::at(input.global, input.global_size));
  };
  allocation.is_misaligned =
      allocation.address_of(0) % request.data.alignment != 0 &&
      !any_of(inputs, is_mapped_global);
  return allocation;
}

bool writes_persistent(const Staging &staging) {
  return any_of(staging.blocks(), [](const StagedBlock &block) {
    return !block.needs_buffer() && block.writes_persistent();
  });
}

void require_mergeable(const std::vector<AtomicBytes> &atomics,
                       const std::vector<DeviceAllocation> &allocations) {
  for (const AtomicBytes &updated : atomics)
    if (updated.how == AtomicUse::other &&
        !(updated.bytes - union_of(allocations)).empty())
      throw NotInvisible("it would miss other threads' atomic updates");
}

bool stage_and_run(const Offload &request, const Device &device,
                   detail::DeviceLaunch launch) {
  const LaunchData &data = request.data;
  const std::vector<AccessRange> globals = globals_to_link(request, device);
  const ScopeExit ended([&] {
    if (request.uses_residency)
      residency().end_launch();
  });
  const std::vector<DeviceAllocation> residents =
      request.uses_residency
          ? residency().allocate(device, data, request.side_choice)
          : std::vector<DeviceAllocation>{};
  std::vector<DeviceAllocation> allocations = residents;
  for (const Mapping &mapping : data.mapped)
    if (mapping.device == device.number())
      allocations.push_back(allocation_for(request, device, mapping));
  const auto atomics = find_atomic_bytes(request.description, data);
  if (request.is_tuners_choice)
    require_mergeable(atomics, allocations);

  const Staging staging(device, data, globals, allocations);
  std::vector<char> closure = data.whole_closure;
  launch.closure = closure.data();
  launch.sections = staging.sections().data();
  launch.segment.list =
      to_pointer(staging.sections()[data.list_array()].device_origin);
  const Relocations relocations(data, staging, request.launch.body, closure);
  Transfers transfers(device, staging, relocations.staged);
  {
    std::list<Association> links;
    for (const AccessRange &global : globals)
      links.emplace_back(device, global.bytes,
                         staging.address_of(global.array, global.bytes.begin));
    if (!relocations.persistent.empty())
      device.transfer(std::exchange(transfers.before_kernel, {}));
    const RelocatedOnDevice relocated(device, relocations.persistent);
    const auto run_check = [&](std::uintptr_t check, const Copy &before,
                               const Copy &after) {
      launch.check = check;
      transfers.before_kernel.push_back(before);
      run_variant(device, request.description.inspector->check, launch,
                  std::exchange(transfers.before_kernel, {}), {after});
    };
    if (request.extents.need_check &&
        !extents_hold(device, data, request.extents, staging, closure,
                      run_check))
      return false;
    run_kernel(device, request.variant, launch, transfers.before_kernel,
               transfers.with_kernel, writes_persistent(staging));
  }

  try {
    transfers.finish(atomics);
    if (request.uses_residency)
      residency().note_written(data, residents);
  } catch (const std::exception &error) {
    fail_with_results_lost(error);
  }
  return true;
}

} // namespace

/// This rank's device, unless the application put the data elsewhere.
Device choose_device(const std::vector<Mapping> &mapped) {
  const auto holds_everything = [&](int device) {
    return all_of(mapped, [&](const Mapping &one) {
      return any_of(mapped, [&](const Mapping &copy) {
        return copy.device == device && copy.bytes.overlaps(one.bytes);
      });
    });
  };
  if (const int own = device_of_rank(); holds_everything(own))
    return Device(own);
  for (const Mapping &mapping : mapped)
    if (holds_everything(mapping.device))
      return Device(mapping.device);
  throw OffloadFailure("its data is mapped to different devices");
}

bool offload(const Offload &request) {
  const LaunchData &data = request.data;
  const Device device = choose_device(data.mapped);
  device.prepare_for(reinterpret_cast<const void *>(request.variant));
  const detail::DeviceLaunch launch{device.number(),
                                    request.teams,
                                    request.threads,
                                    request.launch.segment,
                                    request.launch.body,
                                    data.inputs.data(),
                                    nullptr,
                                    0,
                                    0};
  if (request.description.is_unified) {
    device.require_unified_memory();
    if (request.is_tuners_choice && request.description.has_atomics &&
        device.is_nvidia_gpu())
      throw NotInvisible("a GPU's atomics are atomic only among its threads");
    run_kernel(device, request.variant, launch, {}, {},
               /*writes_in_place=*/true);
    return true;
  }
  if (data.obstacle != nullptr)
    throw OffloadFailure(data.obstacle);

  const auto lock = device.lock();
  try {
    return stage_and_run(request, device, launch);
  } catch (const std::bad_alloc &) {
    throw OffloadFailure("the host has no memory to stage its data");
  }
}

} // namespace apollo::runtime
