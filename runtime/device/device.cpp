#include "device/device.hpp"

#include "support/immortal.hpp"

#include <array>
#include <string>

namespace apollo::runtime {
namespace {

constexpr std::uintptr_t alignment = 256;

void check_transfer(int status) {
  if (status != 0)
    throw OffloadFailure("a transfer to or from the device failed");
}

} // namespace

Device::Device(int number) : api(libomptarget()), id(number) {
  if (api == nullptr)
    throw NoDevice("the program was linked without an offload target");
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

std::uintptr_t Device::mapped_address(std::uintptr_t host) const {
  void *mapped = api->mapped_pointer(to_pointer(host), id);
  if (mapped == nullptr)
    throw OffloadFailure("its data was unmapped during the launch");
  return reinterpret_cast<std::uintptr_t>(mapped);
}

DeviceBuffer::DeviceBuffer(const Device &device, ByteRange host)
    : device(device),
      allocation(device.api->allocate(host.size() + alignment, device.id)) {
  if (allocation == nullptr)
    throw OffloadFailure("the device has no memory for " +
                         std::to_string(host.size()) + " bytes");
  if (device.api->associate(allocation, allocation, host.size() + alignment, 0,
                            device.id) != 0) {
    device.api->free(allocation, device.id);
    throw OffloadFailure("libomptarget did not accept a device buffer");
  }
  const auto start = reinterpret_cast<std::uintptr_t>(allocation);
  shift = start + ((host.begin - start) % alignment) - host.begin;
}

DeviceBuffer::~DeviceBuffer() {
  device.api->disassociate(allocation, device.id);
  device.api->free(allocation, device.id);
}

} // namespace apollo::runtime
