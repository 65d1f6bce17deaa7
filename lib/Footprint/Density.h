// Proves that a write leaves no gap, so that its section need not go to the
// device first.
//
//   out[i]                              dense
//   out[2 * i], out[2 * i + 1]          dense, once they are joined
//   for (j < n) out[i * n + j]          dense
//   for (j < n) out[i * pitch + j]      not proved
//   if (i % 2) out[i]                   not proved
#pragma once

#include "Footprint/Footprint.h"

namespace apollo {

/// Assumes that no integer wraps around, which the runtime checks.
bool isDense(const Access &Write);

} // namespace apollo
