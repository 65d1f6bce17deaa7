// OpenMP's queries about a thread's team. LLVM's <omp.h> is avoided: it
// includes <stdlib.h>, whose overloads change what the application's `abs`
// means.
#pragma once

#if defined(_OPENMP) && defined(__clang__)
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" int omp_get_thread_num();
extern "C" int omp_get_num_threads();
// NOLINTEND(readability-redundant-declaration)
#elif defined(_OPENMP)
#include <omp.h>
#endif
