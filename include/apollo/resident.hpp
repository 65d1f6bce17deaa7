#pragma once

#include <apollo/detail/residency.hpp>

#include <cstddef>

namespace apollo {

/// While it lives, the array may stay on a device between kernels. Every forall
/// sees current values. The destructor leaves the host's copy current, so the
/// array must outlive it. It can be moved, but not copied.
class Resident {
public:
  template <class T>
  Resident(T *data, std::size_t count)
      : bytes(data, count * sizeof(T), detail::Mutability::changing) {}

  /// Call it before code outside a forall reads or writes the array.
  void to_host() const { bytes.tell(&detail::bring_to_host); }
  /// Call it after such code wrote the array.
  void host_changed() const { bytes.tell(&detail::note_host_change); }

private:
  detail::ResidentBytes bytes;
};

} // namespace apollo
