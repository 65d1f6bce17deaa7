// The runtime's entry points for data that may stay on a device. They are weak,
// because a program built without the plugin does not link the runtime.
#pragma once

#include <apollo/detail/interface.hpp>

#include <cstddef>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

enum class Mutability : bool { constant, changing };

[[gnu::weak]] APOLLO_EXPORT void add_resident(const void *data,
                                              std::size_t size, Mutability how);
[[gnu::weak]] APOLLO_EXPORT void remove_resident(const void *data,
                                                 std::size_t size);
[[gnu::weak]] APOLLO_EXPORT void bring_to_host(const void *data,
                                               std::size_t size);
[[gnu::weak]] APOLLO_EXPORT void note_host_change(const void *data,
                                                  std::size_t size);
[[gnu::weak]] APOLLO_EXPORT void discard_resident(const void *data,
                                                  std::size_t size);

/// Keeps all data current on the host for a loop that nobody analysed. Null if
/// there is nothing to end afterwards.
[[gnu::weak]] APOLLO_EXPORT void *begin_unplanned_loop();
[[gnu::weak]] APOLLO_EXPORT void end_unplanned_loop(void *lease);

/// For a program with such loops that do not announce themselves.
[[gnu::weak]] APOLLO_EXPORT bool keep_residents_on_host();

} // namespace APOLLO_INTERFACE

class ResidentBytes {
public:
  ResidentBytes(const void *data, std::size_t size, Mutability how)
      : data(data), size(size) {
    if (auto *add = &add_resident)
      add(data, size, how);
  }
  ResidentBytes(ResidentBytes &&other) noexcept
      : data(other.data), size(other.size) {
    other.size = 0;
  }
  ResidentBytes &operator=(ResidentBytes &&other) noexcept {
    if (this != &other) {
      tell(&remove_resident);
      data = other.data;
      size = other.size;
      other.size = 0;
    }
    return *this;
  }
  ~ResidentBytes() { tell(&remove_resident); }

  void tell(void (*entry)(const void *, std::size_t)) const {
    if (entry != nullptr)
      entry(data, size);
  }

private:
  const void *data;
  std::size_t size;
};

class UnplannedLoop {
public:
  UnplannedLoop() {
    if (auto *begin = &begin_unplanned_loop)
      lease = begin();
  }
  UnplannedLoop(const UnplannedLoop &) = delete;
  UnplannedLoop &operator=(const UnplannedLoop &) = delete;
  ~UnplannedLoop() {
    if (lease != nullptr)
      end_unplanned_loop(lease);
  }

private:
  void *lease = nullptr;
};

} // namespace apollo::detail
