#include "device/offload.hpp"

#include "check/checked_kernels.hpp"
#include "device/extent_check.hpp"
#include "device/missing_kernels.hpp"
#include "device/rank_device.hpp"
#include "device/relocations.hpp"
#include "device/transfers.hpp"

#include <algorithm>
#include <list>
#include <string>
#include <utility>

namespace apollo::runtime {
namespace {

void run_variant(const Device &device, OffloadVariant variant,
                 detail::DeviceLaunch launch, const Copies &before,
                 const Copies &after) {
  device.launch(
      before,
      [&, kernel = launching_kernel](detail::Atomic<bool> &has_failed) {
        // This may be another thread.
        launching_kernel = kernel;
        launch.failure_flag = reinterpret_cast<std::uintptr_t>(&has_failed);
        launch_failure = &has_failed;
        variant(launch);
        launch_failure = nullptr;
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
  if (is_checking)
    CheckedLaunch::note_device_launch();
}

/// The globals that generated code links, as far as the application has not
/// mapped them itself.
std::vector<Touch> globals_to_link(const Offload &request,
                                   const Device &device) {
  std::vector<Touch> globals;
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
Lodging lodging_for(const Offload &request, const Device &device,
                    const Mapping &mapping) {
  Lodging lodging = device.lodging_of(mapping);
  const auto &inputs = request.description.inputs;
  // Device code finds a global by its name, and so in no other place.
  const auto is_mapped_global = [&](const Input &input) {
    return mapping.bytes.overlaps(
        ByteRange::at(input.global, input.global_size));
  };
  lodging.is_misaligned =
      lodging.address_of(0) % request.data.alignment != 0 &&
      std::none_of(inputs.begin(), inputs.end(), is_mapped_global);
  return lodging;
}

bool writes_lodged(const Staging &staging) {
  return std::any_of(staging.blocks().begin(), staging.blocks().end(),
                     [](const Block &block) {
                       return !block.needs_room() && block.writes_lodged();
                     });
}

void require_mergeable(const std::vector<AtomicBytes> &atomics,
                       const std::vector<Lodging> &lodgings) {
  for (const AtomicBytes &updated : atomics) {
    if (updated.how != AtomicUse::other)
      continue;
    ByteRanges on_device;
    for (const Lodging &lodging : lodgings)
      on_device.add(lodging.bytes);
    if (!(updated.bytes - on_device).empty())
      throw NotInvisible("it would miss other threads' atomic updates");
  }
}

bool stage_and_run(const Offload &request, const Device &device,
                   detail::DeviceLaunch launch) {
  const LaunchData &data = request.data;
  const std::vector<Touch> globals = globals_to_link(request, device);
  const std::vector<Lodging> residents =
      request.uses_residency ? residency().lodge(device, data, request.motive)
                             : std::vector<Lodging>{};
  std::vector<Lodging> lodgings = residents;
  for (const Mapping &mapping : data.mapped)
    if (mapping.device == device.number())
      lodgings.push_back(lodging_for(request, device, mapping));
  const auto atomics = find_atomic_bytes(request.description, data);
  if (request.is_tuners_choice)
    require_mergeable(atomics, lodgings);

  const Staging staging(device, data, globals, lodgings);
  std::vector<char> closure = data.whole_closure;
  launch.closure = closure.data();
  launch.sections = staging.sections().data();
  launch.segment.list =
      to_pointer(staging.sections()[data.list_array()].device_origin);
  const Relocations relocations(data, staging, request.launch.body, closure);
  Transfers transfers(device, staging, relocations.staged);
  {
    std::list<Association> links;
    for (const Touch &global : globals)
      links.emplace_back(device, global.bytes,
                         staging.address_of(global.array, global.bytes.begin));
    if (!relocations.lodged.empty())
      device.transfer(std::exchange(transfers.before_kernel, {}));
    const RelocatedOnDevice relocated(device, relocations.lodged);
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
               transfers.with_kernel, writes_lodged(staging));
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
    return std::all_of(mapped.begin(), mapped.end(), [&](const Mapping &one) {
      return std::any_of(
          mapped.begin(), mapped.end(), [&](const Mapping &copy) {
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
