// Changes the rounding mode and the last digits of a kernel's inputs. How far
// the results then move is how far another machine's rounding may move them.
// The mode alone would miss `a * b - c * d` with equal products, which a fused
// multiply-add leaves above zero.
#pragma once

#include "check/results/data_copy.hpp"

namespace apollo::runtime {

/// Lives for one run. It leaves what the kernel stored.
class Perturbation {
public:
  Perturbation(const TouchedData &original, const DataCopy &copy, int rounding,
               unsigned seed);
  Perturbation(const Perturbation &) = delete;
  Perturbation &operator=(const Perturbation &) = delete;
  ~Perturbation();

private:
  CopiedSections only_read;
  Snapshot exact_values;
  int usual_rounding;
};

} // namespace apollo::runtime
