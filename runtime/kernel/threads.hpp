#pragma once

#include "support/variant.hpp"

namespace apollo::runtime {

/// Shares a segment out to OpenMP's threads, which run `part` on each piece. So
/// a kernel needs no code of its own for any schedule. Throws what the earliest
/// piece threw.
void run_on_threads(const Variant &variant, detail::HostVariant part,
                    const detail::Segment &segment, void *body);

} // namespace apollo::runtime
