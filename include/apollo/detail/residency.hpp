// The runtime's entry points for data that may stay on a device. They are weak,
// because a program built without the plugin does not link the runtime.
#pragma once

#include <apollo/detail/interface.hpp>

#include <cstddef>
#include <cstdint>

namespace apollo::detail {
inline namespace APOLLO_INTERFACE {

enum class Mutability : bool { constant, changing };

/// Assigning to a struct frees its vector just before it replaces its Resident.
enum class Ending : bool { destroyed, replaced };

/// Returns a number for the next two, or zero if there is nothing to keep.
[[gnu::weak]] APOLLO_EXPORT std::uint64_t
add_resident(const void *data, std::size_t size, Mutability how);
[[gnu::weak]] APOLLO_EXPORT void remove_resident(std::uint64_t number,
                                                 Ending how);
/// False once the array is freed, as its addresses may then be another's.
[[gnu::weak]] APOLLO_EXPORT bool has_its_array(std::uint64_t number);
[[gnu::weak]] APOLLO_EXPORT void bring_to_host(const void *data,
                                               std::size_t size);
[[gnu::weak]] APOLLO_EXPORT void note_host_change(const void *data,
                                                  std::size_t size);
[[gnu::weak]] APOLLO_EXPORT void discard_resident(const void *data,
                                                  std::size_t size);

/// Keeps all data current on the host for a loop that nobody analysed. Null if
/// there is nothing to end afterwards.
[[gnu::weak]] APOLLO_EXPORT void *begin_unplanned_loop();
[[gnu::weak]] APOLLO_EXPORT void end_unplanned_loop(void *pin);

/// Whether some Resident array can leave the host.
[[gnu::weak]] APOLLO_EXPORT bool may_residents_move();

/// For a program with such loops that do not announce themselves.
[[gnu::weak]] APOLLO_EXPORT bool keep_residents_on_host();

/// For a library that reports all its loops, whoever compiled them. One that
/// begins while none is announced counts as unplanned.
[[gnu::weak]] APOLLO_EXPORT void announce_library_loop(bool is_announced);
[[gnu::weak]] APOLLO_EXPORT void begin_library_loop();
[[gnu::weak]] APOLLO_EXPORT void end_library_loop();
/// Calls `prepare` once a Resident array can leave the host. It must be in the
/// caller's own library, which is then never unloaded.
[[gnu::weak]] APOLLO_EXPORT void call_before_residents_move(void (*prepare)());

} // namespace APOLLO_INTERFACE

inline bool has_residents_to_fetch() {
  auto *ask = &may_residents_move;
  return ask != nullptr && ask();
}

class ResidentBytes {
public:
  ResidentBytes(const void *data, std::size_t size, Mutability how)
      : data(data), size(size) {
    if (auto *add = &add_resident)
      number = add(data, size, how);
  }
  ResidentBytes(ResidentBytes &&other) noexcept
      : data(other.data), size(other.size), number(other.number) {
    other.number = 0;
  }
  ResidentBytes &operator=(ResidentBytes &&other) noexcept {
    if (this != &other) {
      end(Ending::replaced);
      data = other.data;
      size = other.size;
      number = other.number;
      other.number = 0;
    }
    return *this;
  }
  ~ResidentBytes() { end(Ending::destroyed); }

  void notify(void (*entry)(const void *, std::size_t)) const {
    if (number != 0 && has_its_array(number))
      entry(data, size);
  }

private:
  void end(Ending how) const {
    if (number != 0)
      remove_resident(number, how);
  }

  const void *data;
  std::size_t size;
  std::uint64_t number = 0;
};

class UnplannedLoop {
public:
  UnplannedLoop() {
    if (auto *begin = &begin_unplanned_loop)
      pin = begin();
  }
  UnplannedLoop(const UnplannedLoop &) = delete;
  UnplannedLoop &operator=(const UnplannedLoop &) = delete;
  ~UnplannedLoop() {
    if (pin != nullptr)
      end_unplanned_loop(pin);
  }

private:
  void *pin = nullptr;
};

} // namespace apollo::detail
