// Catches the broken promise that is both common and certain: all iterations
// storing to the same place, as in `sum += x[i]`. It proves no independence.
//
// These pass, because a correct loop may do them:
//   if (x[i] < 0) failed = true;    // data decides, and nothing reads it back
//   if (i == 0) first = x[i];       // one iteration
//   for (j...) if (j % n == i) y[j] = 0;
#pragma once

#include "Access/Sites.h"

namespace apollo {

std::optional<Refusal> findRace(const std::vector<Site> &Sites);

} // namespace apollo
