#pragma once

#include "case.hpp"

inline void square(double *x) {
  forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] *= x[i]; });
}
