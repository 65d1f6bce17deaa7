#include "device/offload.hpp"

#include "check/checked_kernels.hpp"
#include "device/extent_check.hpp"
#include "device/rank_device.hpp"
#include "device/relocations.hpp"
#include "support/messages.hpp"

#include <omp.h>

#include <algorithm>
#include <list>
#include <string>
#include <thread>

namespace apollo::runtime {
namespace {

/// LLVM's host device runs teams on the caller's own libomp, which aborts if
/// that thread is inside a parallel region.
void run_outside_parallel_regions(OffloadVariant variant,
                                  const detail::DeviceLaunch &launch) {
  if (omp_get_level() == 0)
    return variant(launch);
  std::thread([&, kernel = launching_kernel] {
    launching_kernel = kernel;
    variant(launch);
  }).join();
}

void run_kernel(OffloadVariant variant, detail::DeviceLaunch launch) {
  detail::Atomic<bool> has_no_image{false};
  launch.no_image_flag = reinterpret_cast<std::uintptr_t>(&has_no_image);
  run_outside_parallel_regions(variant, launch);
  if (has_no_image.load())
    throw NoDevice("the program has no image of it that the device can run");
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
      lodgings.push_back(device.lodging_of(mapping));

  const Staging staging(device, data, globals, lodgings);
  std::vector<char> closure = data.whole_closure;
  launch.closure = closure.data();
  launch.sections = staging.sections().data();
  launch.segment.list =
      to_pointer(staging.sections()[data.list_array()].device_origin);
  {
    std::list<Association> links;
    for (const Touch &global : globals)
      links.emplace_back(device, global.bytes,
                         staging.address_of(global.array, global.bytes.begin));
    const Relocations relocations(device, data, staging, request.launch.body,
                                  closure);
    if (request.extents.need_check &&
        !extents_hold(device, data, request.extents, staging, closure,
                      [&](std::uintptr_t check) {
                        launch.check = check;
                        run_outside_parallel_regions(
                            request.description.inspector->check, launch);
                      }))
      return false;
    run_kernel(request.variant, launch);
  }

  try {
    staging.copy_back();
    if (request.uses_residency)
      residency().note_written(data, residents);
  } catch (const std::exception &error) {
    fail(std::string("the results of a kernel are lost: ") + error.what());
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
    run_kernel(request.variant, launch);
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
