// OpenMP's queries about a thread's team. LLVM's <omp.h> is avoided: it
// includes <stdlib.h>, whose overloads change what the application's `abs`
// means.
#pragma once

#if defined(_OPENMP) && defined(__clang__)
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" int omp_get_thread_num();
extern "C" int omp_get_num_threads();
extern "C" int omp_get_max_threads();
extern "C" int omp_get_active_level();
extern "C" int omp_get_max_active_levels();
extern "C" void omp_set_num_threads(int);
// NOLINTEND(readability-redundant-declaration)
#elif defined(_OPENMP)
#include <omp.h>
#endif

namespace apollo::detail {

#ifdef _OPENMP
inline bool would_have_one_thread() {
  return omp_get_max_threads() == 1 ||
         omp_get_active_level() >= omp_get_max_active_levels();
}
#else
/// Only loops that were written for OpenMP ask.
bool would_have_one_thread();
#endif

} // namespace apollo::detail
