// The kernels' names, and the arrays that each uses.
#pragma once

#include "problem.hpp"

#include <string_view>
#include <vector>

#define SUITE_KERNELS(X)                                                       \
  X(copy, a | x)                                                               \
  X(triad, a | b | x)                                                          \
  X(daxpy, a | x)                                                              \
  X(gruneisen, a | b | x)                                                      \
  X(pressure, a | b | x | y)                                                   \
  X(energy, a | b | c | d | x)                                                 \
  X(quadratic, a | b | c | x | y)                                              \
  X(hll_flux, a | b | x | y)                                                   \
  X(diffusion_1d, a | x)                                                       \
  X(fir, a | b | x)                                                            \
  X(jacobi_2d, a | b | x)                                                      \
  X(laplace_3d, a | x)                                                         \
  X(hex_volume, a | b | c | x)                                                 \
  X(edge_gather, a | nearby | x)                                               \
  X(random_gather, a | anywhere | x)                                           \
  X(scatter, a | nearby | x)                                                   \
  X(spmv, a | matrix | x)                                                      \
  X(dot, a | b)                                                                \
  X(courant, a | b | c)                                                        \
  X(quadrature, 0)                                                             \
  X(planck, a | b | x)                                                         \
  X(morton, nearby | anywhere | code)                                          \
  X(chebyshev, a | x)

namespace suite {

struct Kernel {
  std::string_view name;
  ArraySet arrays;
};

/// One kernel in one form. A call is one launch.
struct Loop {
  std::string_view kernel;
  void (*launch)(Problem &);
};
using Loops = std::vector<Loop>;

/// `{SUITE_KERNELS(SUITE_LOOP)}` lists the functions named after the kernels.
#define SUITE_LOOP(name, arrays) {#name, name},

const std::vector<Kernel> &all_kernels();
/// Null if the kernel is not among them.
const Loop *find_loop(const Loops &loops, const Kernel &kernel);

/// The non-trivial kernels, computed by other means than in any form.
Loops expected_loops();

} // namespace suite
