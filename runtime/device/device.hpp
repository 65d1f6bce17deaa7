// One offload device's memory.
#pragma once

#include "device/libomptarget.hpp"
#include "device/mappings.hpp"
#include "sections/byte_ranges.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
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

/// The address under which libomptarget's table has some device memory.
enum class Presence : std::uint8_t { host_address, own_address, none };

/// Data whose current copy is on the device before a launch, and stays there.
struct Lodging {
  ByteRange bytes;
  std::uintptr_t device_begin;
  Presence presence;

  std::uintptr_t address_of(std::uintptr_t host) const {
    return device_begin + (host - bytes.begin);
  }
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
  Lodging lodging_of(const Mapping &mapping) const;
  /// A byte that is always present under its own address.
  std::uintptr_t anchor() const;

private:
  friend class Association;
  friend class DeviceBuffer;

  const Libomptarget *api;
  int id;
};

/// Makes host addresses present, with memory that the device already has.
class Association {
public:
  Association(const Device &device, ByteRange host, std::uintptr_t there);
  Association(const Association &) = delete;
  Association &operator=(const Association &) = delete;
  ~Association();

private:
  Device device;
  ByteRange host;
};

/// Device memory that is present under its own address. A map clause that
/// names it only translates, and no host address enters libomptarget's table,
/// where the application's own target regions would find it.
class DeviceBuffer {
public:
  static constexpr std::uintptr_t alignment = 256;

  /// Stands in for `host`, and is aligned as that is.
  DeviceBuffer(const Device &device, ByteRange host);

  const Device &device() const { return owner; }
  std::uintptr_t address_of(std::uintptr_t host) const { return host + shift; }

private:
  struct Release {
    Device device;
    void operator()(void *memory) const { device.api->free(memory, device.id); }
  };

  Device owner;
  std::unique_ptr<void, Release> allocation;
  std::optional<Association> presence;
  std::uintptr_t shift = 0;
};

} // namespace apollo::runtime
