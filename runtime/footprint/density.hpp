// Proves, from the values of one launch, that a write leaves no gap. The
// compiler cannot where that depends on them:
//
//   out[(i / w) * pitch + i % w]        dense if pitch == w, over whole rows
//   out[i * stride]                     dense if stride is 1 or -1
//
// The index is written in digits: column, row, plane. The offset must come out
// linear in those, and each must step over no more than the smaller ones cover.
#pragma once

#include "footprint/evaluator.hpp"

namespace apollo::runtime {

/// Whether the access is made for every index, and covers all bytes between its
/// lowest and its highest.
bool covers_its_extent(const Description &description, const Access &access,
                       const Unguarded &values);

} // namespace apollo::runtime
