#include "device/device.hpp"

#include "device/cuda/hooks.hpp"
#include "device/cuda/node.hpp"
#include "device/loader/link_order.hpp"
#include "support/immortal.hpp"
#include "support/locked.hpp"
#include "support/scope_exit.hpp"
#include "support/settings.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <string>

namespace apollo::runtime {
namespace {

[[noreturn]] void throw_failure(cuda::Gpu &gpu,
                                const cuda::GuardedRun &run) try {
  if (run.is_permanent)
    gpu.disable(run.status, run.action);
  gpu.throw_failure(run.status, run.action);
} catch (const OffloadFailure &failure) {
  if (run.has_started_kernel)
    throw KernelFailure(failure.what());
  throw;
}

/// The region has delivered its totals, so the loop cannot be run again.
void fetch_results(const Device &device, const Copies &copies) try {
  device.transfer(copies);
} catch (const OffloadFailure &failure) {
  fail_with_results_lost(failure);
}

void count_bytes(const Copies &copies) {
  for (const Copy &copy : copies) {
    if (copy.direction == Copy::Direction::on_device)
      continue;
    (copy.direction == Copy::Direction::to_device ? bytes_to_devices
                                                  : bytes_from_devices) +=
        copy.size;
    bytes_moved_by_thread += copy.size;
  }
}

} // namespace

Device::Device(int number)
    : api(libomptarget()), id(number), gpu(cuda::gpu_of_device(number)) {
  if (api == nullptr)
    throw NoDevice("the program was linked without an offload target");
  if (settings().offload_is_disabled)
    throw NoDevice("OMP_TARGET_OFFLOAD is disabled");
  const int count = api->omp_get_num_devices();
  if (count == 0) {
    const std::string *cause = cuda::why_no_gpu();
    throw NoDevice("no offload device is available" +
                   (cause != nullptr ? ": " + *cause : ""));
  }
  if (number < 0 || number >= count)
    throw OffloadFailure("device " + std::to_string(number) +
                         " is not an offload device");
}

std::unique_lock<std::mutex> Device::lock() const {
  auto &locks = immortal<std::array<std::mutex, 64>>();
  return std::unique_lock(locks[static_cast<std::size_t>(id) % locks.size()]);
}

void Device::prepare_for(const void *code) const {
  require_seen_image(code);
  cuda::prepare_launch(id, code);
}

void Device::require_unified_memory() const {
  if (gpu != nullptr && !gpu->reaches_pageable_memory())
    throw NoDevice("it needs unified memory, but " + gpu->name() +
                   " cannot reach the host's");
}

/// A region that runs on the host's own libomp, as on LLVM's x86-64 device or
/// with no image, aborts if its thread is inside a parallel region.
void Device::launch(const Copies &before, const Regions &regions,
                    const Copies &after) const {
  const auto run = [&] { launch_here(before, regions, after); };
  if (omp_get_level() == 0)
    run();
  else
    std::async(std::launch::async, run).get();
}

void Device::launch_here(const Copies &before, const Regions &regions,
                         const Copies &after) const {
  detail::Atomic<bool> has_failed{false};
  is_launching = true;
  const ScopeExit ended([] { is_launching = false; });
  if (gpu != nullptr) {
    count_bytes(before);
    count_bytes(after);
    const cuda::GuardedRun run = cuda::run_guarded(
        *gpu, id, before, [&] { regions(has_failed); }, after, has_failed);
    if (run.status != cuda::success)
      throw_failure(*gpu, run);
  } else {
    transfer(before);
    regions(has_failed);
    if (!has_failed.load())
      fetch_results(*this, after);
  }
  if (has_failed.load())
    throw NoDevice("the program has no image of it that the device can run");
}

void Device::transfer(const Copies &copies) const {
  if (copies.empty())
    return;
  count_bytes(copies);
  if (gpu != nullptr)
    return gpu->transfer(copies);
  const int host = api->omp_get_initial_device();
  for (const auto &[direction, to, from, size] : copies)
    if (api->omp_target_memcpy(
            to_pointer(to), to_pointer(from), size, 0, 0,
            direction == Copy::Direction::to_host ? host : id,
            direction == Copy::Direction::to_device ? host : id) != 0)
      throw OffloadFailure("a transfer to or from the device failed");
}

char *Device::pinned_buffer(std::size_t size) const {
  return gpu != nullptr ? gpu->pinned_buffer(size) : nullptr;
}

void *Device::allocate(std::size_t size) const {
  for (;;)
    try {
      return allocate_as_is(size);
    } catch (const NoDevice &) {
      throw;
    } catch (const OffloadFailure &) {
      if (auto *evict = evict_array.load(); evict == nullptr || !evict(id))
        throw;
    }
}

void *Device::allocate_as_is(std::size_t size) const {
  if (gpu != nullptr)
    return to_pointer(gpu->allocate(size));
  if (void *memory = api->omp_target_alloc(size, id))
    return memory;
  throw OffloadFailure("the device has no memory for " + std::to_string(size) +
                       " bytes");
}

void Device::release(void *memory) const {
  if (gpu != nullptr)
    gpu->release(reinterpret_cast<std::uintptr_t>(memory));
  else
    api->omp_target_free(memory, id);
}

DeviceAllocation Device::allocation_of(const Mapping &mapping) const {
  if (mapping.is_from_cuda)
    gpu->wait_for_all_streams();
  if (mapping.is_device_memory)
    return {mapping.bytes, mapping.bytes.begin, Presence::none};
  void *mapped = api->omp_get_mapped_ptr(to_pointer(mapping.bytes.begin), id);
  if (mapped == nullptr)
    throw OffloadFailure("its data was unmapped during the launch");
  return {mapping.bytes, reinterpret_cast<std::uintptr_t>(mapped),
          Presence::host_address};
}

std::uintptr_t Device::anchor() const {
  const Locked<std::map<int, DeviceBuffer>> anchors;
  return anchors->try_emplace(id, *this, ByteRange{0, 1})
      .first->second.address_of(0);
}

void Device::add_zeroing(ByteRange there, Copies &copies) const {
  constexpr std::size_t seed_size = 4096;
  struct Zeros {
    explicit Zeros(const Device &device) : buffer(device, {0, seed_size}) {
      const std::array<char, seed_size> zeros{};
      device.transfer(
          {Copy::upload(buffer.address_of(0), zeros.data(), seed_size)});
    }
    DeviceBuffer buffer;
  };
  const std::uintptr_t seed = Locked<std::map<int, Zeros>>()
                                  ->try_emplace(id, *this)
                                  .first->second.buffer.address_of(0);
  copies.push_back(
      Copy::on_device(there.begin, seed, std::min(seed_size, there.size())));
  for (std::size_t done = seed_size; done < there.size(); done *= 2)
    copies.push_back(Copy::on_device(there.begin + done, there.begin,
                                     std::min(done, there.size() - done)));
}

Association::Association(const Device &device, ByteRange host,
                         std::uintptr_t there)
    : device(device), host(host) {
  if (device.api->omp_target_associate_ptr(to_pointer(host.begin),
                                           to_pointer(there), host.size(), 0,
                                           device.id) != 0)
    throw OffloadFailure("libomptarget did not accept a device buffer");
}

Association::~Association() {
  device.api->omp_target_disassociate_ptr(to_pointer(host.begin), device.id);
}

// The margin at the end also lets a GPU update one byte through its whole word.
DeviceBuffer::DeviceBuffer(const Device &device, ByteRange host,
                           std::size_t alignment)
    : owner(device), allocation(nullptr, {device}) {
  alignment = std::max(alignment, least_alignment);
  const std::size_t size = host.size() + alignment;
  allocation.reset(device.allocate(size + least_alignment));
  const auto start = reinterpret_cast<std::uintptr_t>(allocation.get());
  presence.emplace(device, ByteRange{start, start + size}, start);
  shift = start + ((host.begin - start) % alignment) - host.begin;
}

} // namespace apollo::runtime
