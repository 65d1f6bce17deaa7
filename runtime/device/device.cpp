#include "device/device.hpp"

#include "support/immortal.hpp"
#include "support/settings.hpp"

#include <array>
#include <map>
#include <string>

namespace apollo::runtime {
namespace {

void check_transfer(int status) {
  if (status != 0)
    throw OffloadFailure("a transfer to or from the device failed");
}

} // namespace

Device::Device(int number) : api(libomptarget()), id(number) {
  if (api == nullptr)
    throw NoDevice("the program was linked without an offload target");
  if (settings().offload_is_disabled)
    throw NoDevice("OMP_TARGET_OFFLOAD is disabled");
  const int count = api->device_count();
  if (count == 0)
    throw NoDevice("no offload device is available");
  if (number < 0 || number >= count)
    throw OffloadFailure("device " + std::to_string(number) +
                         " is not an offload device");
}

std::unique_lock<std::mutex> Device::lock() const {
  auto &locks = immortal<std::array<std::mutex, 64>>();
  return std::unique_lock(locks[static_cast<std::size_t>(id) % locks.size()]);
}

void Device::upload(std::uintptr_t to, const void *from,
                    std::size_t size) const {
  check_transfer(
      api->copy(to_pointer(to), from, size, 0, 0, id, api->host_device()));
}

void Device::download(void *to, std::uintptr_t from, std::size_t size) const {
  check_transfer(
      api->copy(to, to_pointer(from), size, 0, 0, api->host_device(), id));
}

void Device::copy(std::uintptr_t to, std::uintptr_t from,
                  std::size_t size) const {
  check_transfer(
      api->copy(to_pointer(to), to_pointer(from), size, 0, 0, id, id));
}

Lodging Device::lodging_of(const Mapping &mapping) const {
  if (mapping.is_device_memory)
    return {mapping.bytes, mapping.bytes.begin, Presence::none};
  void *mapped = api->mapped_pointer(to_pointer(mapping.bytes.begin), id);
  if (mapped == nullptr)
    throw OffloadFailure("its data was unmapped during the launch");
  return {mapping.bytes, reinterpret_cast<std::uintptr_t>(mapped),
          Presence::host_address};
}

std::uintptr_t Device::anchor() const {
  struct Anchors {
    std::mutex mutex;
    std::map<int, DeviceBuffer> by_device;
  };
  auto &anchors = immortal<Anchors>();
  const std::lock_guard lock(anchors.mutex);
  return anchors.by_device.try_emplace(id, *this, ByteRange{0, 1})
      .first->second.address_of(0);
}

Association::Association(const Device &device, ByteRange host,
                         std::uintptr_t there)
    : device(device), host(host) {
  if (device.api->associate(to_pointer(host.begin), to_pointer(there),
                            host.size(), 0, device.id) != 0)
    throw OffloadFailure("libomptarget did not accept a device buffer");
}

Association::~Association() {
  device.api->disassociate(to_pointer(host.begin), device.id);
}

// The margin at the end also lets a GPU update one byte through its whole word.
DeviceBuffer::DeviceBuffer(const Device &device, ByteRange host)
    : owner(device),
      allocation(device.api->allocate(host.size() + (2 * alignment), device.id),
                 {device}) {
  if (allocation == nullptr)
    throw OffloadFailure("the device has no memory for " +
                         std::to_string(host.size()) + " bytes");
  const auto start = reinterpret_cast<std::uintptr_t>(allocation.get());
  presence.emplace(device, ByteRange{start, start + host.size() + alignment},
                   start);
  shift = start + ((host.begin - start) % alignment) - host.begin;
}

} // namespace apollo::runtime
