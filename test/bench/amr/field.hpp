#pragma once

#include "views.hpp"

#include <apollo/apollo.hpp>

namespace amr {

/// An array over a box, which may stay on a device from kernel to kernel.
template <class View> class Field {
public:
  explicit Field(Box box)
      : box(box), values(std::size_t{View::planes} * box.size()),
        resident(values.data(), values.size()) {}
  Field(Field &&) noexcept = default;
  /// It would free the values before their Resident has ended.
  Field &operator=(Field &&) = delete;

  /// For kernels.
  View view() { return {values.data(), box}; }

  /// For reading outside a kernel.
  View host_view() {
    resident.to_host();
    return view();
  }

private:
  Box box;
  std::vector<typename View::Element> values;
  apollo::Resident resident;
};

} // namespace amr
