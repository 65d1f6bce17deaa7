// One offload device's memory.
#pragma once

#include "device/libomptarget.hpp"
#include "sections/byte_ranges.hpp"

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <stdexcept>

namespace apollo::runtime {

/// Why a launch cannot run on the device.
struct OffloadFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// There is no device to run on, at this launch or any later one.
struct NoDevice : OffloadFailure {
  using OffloadFailure::OffloadFailure;
};

/// Every member throws OffloadFailure when libomptarget fails.
class Device {
public:
  explicit Device(int number);

  int number() const { return id; }
  std::unique_lock<std::mutex> lock() const;

  void upload(std::uintptr_t to, const void *from, std::size_t size) const;
  void download(void *to, std::uintptr_t from, std::size_t size) const;
  void copy(std::uintptr_t to, std::uintptr_t from, std::size_t size) const;
  /// Where the application's mapping puts a host address.
  std::uintptr_t mapped_address(std::uintptr_t host) const;

private:
  friend class DeviceBuffer;

  const Libomptarget *api;
  int id;
};

/// Device memory that is present under its own address. A map clause that
/// names it only translates, and no host address enters libomptarget's table,
/// where the application's own target regions would find it.
class DeviceBuffer {
public:
  /// Stands in for `host`, and is aligned as that is.
  DeviceBuffer(const Device &device, ByteRange host);
  DeviceBuffer(const DeviceBuffer &) = delete;
  DeviceBuffer &operator=(const DeviceBuffer &) = delete;
  ~DeviceBuffer();

  std::uintptr_t address_of(std::uintptr_t host) const { return host + shift; }

private:
  Device device;
  void *allocation;
  std::uintptr_t shift = 0;
};

} // namespace apollo::runtime
