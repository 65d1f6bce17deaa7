#pragma once

#include "views.hpp"

#include <apollo/apollo.hpp>

namespace amr {

/// An array over a box, which may stay on a device from kernel to kernel. It
/// has no values until a kernel writes them.
template <class View> class Field {
public:
  explicit Field(Box box)
      : box(box),
        values(std::size_t{View::planes} * box.size(), apollo::for_overwrite) {}

  /// For kernels.
  View view() { return {values.data(), box}; }

  /// For reading outside a kernel.
  View host_view() {
    values.to_host();
    return view();
  }

private:
  Box box;
  apollo::ResidentArray<typename View::Element> values;
};

} // namespace amr
