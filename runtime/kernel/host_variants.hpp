#pragma once

#include "support/variant.hpp"

namespace apollo::runtime {

/// Whichever variant it is, floating-point totals are formed in the same order.
void run_host_variant(const detail::Kernel &kernel, const Variant &variant,
                      const detail::Segment &segment, void *body);

} // namespace apollo::runtime
