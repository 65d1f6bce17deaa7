// An offloaded kernel's atomics update a copy, and only sums can be merged with
// what another thread does meanwhile. This keeps such launches apart.
#pragma once

namespace apollo::runtime {

/// Lives while a kernel with atomics runs on the host.
class HostAtomics {
public:
  HostAtomics();
  HostAtomics(const HostAtomics &) = delete;
  HostAtomics &operator=(const HostAtomics &) = delete;
  ~HostAtomics();
};

/// Lives while one runs on a device. Where waiting for the host's could
/// deadlock, it throws OffloadFailure.
class DeviceAtomics {
public:
  DeviceAtomics();
  DeviceAtomics(const DeviceAtomics &) = delete;
  DeviceAtomics &operator=(const DeviceAtomics &) = delete;
  ~DeviceAtomics();
};

} // namespace apollo::runtime
