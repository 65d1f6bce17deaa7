#pragma once

#include <apollo/detail/residency.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace apollo {

/// While it lives, the array may stay on a device between kernels. Every forall
/// sees current values. The destructor leaves the host's copy current. It can
/// be moved, but not copied.
class Resident {
public:
  template <class T>
  Resident(T *data, std::size_t count)
      : bytes(data, count * sizeof(T), detail::Mutability::changing) {}

  /// Call it before code outside a forall reads or writes the array.
  void to_host() const { bytes.notify(&detail::bring_to_host); }
  /// Call it after such code wrote the array.
  void host_changed() const { bytes.notify(&detail::note_host_change); }
  /// Says that the values are no longer needed, so that they need not move.
  /// Each is indeterminate until it is written again.
  void discard() const { bytes.notify(&detail::discard_resident); }

private:
  detail::ResidentBytes bytes;
};

struct ForOverwrite {};
inline constexpr ForOverwrite for_overwrite{};

/// An array that is its own Resident. Its values do not come back from a device
/// when it ends. It can be moved, which leaves it empty, but not copied.
template <class T> class ResidentArray {
  static_assert(std::is_trivially_copyable_v<T>,
                "the elements of a ResidentArray are moved as bytes");

public:
  explicit ResidentArray(std::size_t count = 0, const T &value = T())
      : values(count), resident(data(), count) {
    for (std::size_t i = 0; i < count; ++i)
      data()[i] = value;
  }

  /// The values are indeterminate, and so are never sent to a device.
  ResidentArray(std::size_t count, ForOverwrite)
      : values(count), resident(data(), count) {
    discard();
  }

  ResidentArray(ResidentArray &&) noexcept = default;

  ResidentArray &operator=(ResidentArray &&other) noexcept {
    ResidentArray taken(std::move(other));
    std::swap(values.first, taken.values.first);
    std::swap(values.count, taken.values.count);
    std::swap(resident, taken.resident);
    return *this;
  }

  ~ResidentArray() { discard(); }

  T *data() { return values.first; }
  const T *data() const { return values.first; }
  std::size_t size() const { return values.count; }
  T &operator[](std::size_t i) { return data()[i]; }
  const T &operator[](std::size_t i) const { return data()[i]; }

  void to_host() const { resident.to_host(); }
  void host_changed() const { resident.host_changed(); }
  void discard() { resident.discard(); }

private:
  /// Not std::unique_ptr: <memory> is slow to parse.
  struct Values {
    explicit Values(std::size_t count) : first(new T[count]), count(count) {}
    Values(Values &&other) noexcept
        : first(std::exchange(other.first, nullptr)),
          count(std::exchange(other.count, 0)) {}
    ~Values() { delete[] first; }

    T *first;
    std::size_t count;
  };

  /// First, so that it outlives the Resident.
  Values values;
  Resident resident;
};

} // namespace apollo
