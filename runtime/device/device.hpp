// One offload device: its memory, and launches on it.
#pragma once

#include "device/loader/libomptarget.hpp"
#include "device/mappings.hpp"
#include "footprint/byte_ranges.hpp"
#include "footprint/copies.hpp"
#include "support/offload_failure.hpp"

#include <apollo/detail/atomic.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace apollo::runtime {

namespace cuda {
class Gpu;
} // namespace cuda

/// The address under which libomptarget's table has some device memory.
enum class Presence : std::uint8_t { host_address, own_address, none };

/// Data whose current copy is on the device before a launch, and stays there.
struct DeviceAllocation {
  ByteRange bytes;
  std::uintptr_t device_begin;
  Presence presence;
  /// It is less aligned than a kernel needs, so that works on a copy.
  bool is_misaligned = false;

  std::uintptr_t address_of(std::uintptr_t host) const {
    return device_begin + (host - bytes.begin);
  }
};

/// Frees the memory of one array on that device. False if there is none to
/// spare.
inline std::atomic<bool (*)(int device)> evict_array{nullptr};

/// By the runtime's own copies.
inline std::atomic<std::uint64_t> bytes_to_devices{0};
inline std::atomic<std::uint64_t> bytes_from_devices{0};
/// Both ways.
inline thread_local std::uint64_t bytes_moved_by_thread = 0;

/// Every member throws OffloadFailure when the device fails. An NVIDIA GPU's
/// memory is handled through its driver, and any other's through libomptarget.
class Device {
public:
  explicit Device(int number);

  int number() const { return id; }
  bool is_nvidia_gpu() const { return gpu != nullptr; }
  std::unique_lock<std::mutex> lock() const;

  /// Comes before `launch`, for a kernel whose host code is at `code`.
  void prepare_for(const void *code) const;
  /// Comes before a kernel that works on the host's own memory.
  void require_unified_memory() const;

  /// Runs target regions. If one does not run on the device, it sets the flag.
  using Regions = std::function<void(detail::Atomic<bool> &has_failed)>;
  /// Runs the regions between the copies, on an NVIDIA GPU with one wait.
  void launch(const Copies &before, const Regions &regions,
              const Copies &after) const;

  /// Whether this thread is in `launch`, so that a region is not the user's.
  static inline thread_local bool is_launching = false;

  void transfer(const Copies &copies) const;
  /// Valid while the lock is held, until the next call. May be null.
  char *pinned_buffer(std::size_t size) const;
  DeviceAllocation allocation_of(const Mapping &mapping) const;
  /// A byte that is always present under its own address.
  std::uintptr_t anchor() const;
  /// Adds the copies that set its memory to zero, with no byte from the host.
  void add_zeroing(ByteRange there, Copies &copies) const;

private:
  friend class Association;
  friend class DeviceBuffer;

  void *allocate(std::size_t size) const;
  void *allocate_as_is(std::size_t size) const;
  void release(void *memory) const;
  void launch_here(const Copies &before, const Regions &regions,
                   const Copies &after) const;

  const Libomptarget *api;
  int id;
  cuda::Gpu *gpu;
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
  /// A GPU's accesses coalesce within this many bytes.
  static constexpr std::size_t least_alignment = 256;

  /// Stands in for `host`, and is aligned as that is, up to `alignment`.
  DeviceBuffer(const Device &device, ByteRange host,
               std::size_t alignment = least_alignment);

  const Device &device() const { return owner; }
  std::uintptr_t address_of(std::uintptr_t host) const { return host + shift; }
  bool keeps_alignment(std::size_t bytes) const { return shift % bytes == 0; }

private:
  struct Release {
    Device device;
    void operator()(void *memory) const { device.release(memory); }
  };

  Device owner;
  std::unique_ptr<void, Release> allocation;
  std::optional<Association> presence;
  std::uintptr_t shift = 0;
};

} // namespace apollo::runtime
