#pragma once

#include <apollo/apollo.hpp>
using namespace apollo;

double opaque();
inline void apply(double *x) {
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] = opaque();
    x[i] += 1;
  });
}
