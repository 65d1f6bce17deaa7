// A thread's place in its OpenMP team. <omp.h> is avoided: it includes
// <stdlib.h>, whose overloads would change what the application's `abs` means.
#pragma once

namespace apollo::detail {

#ifdef _OPENMP
int thread_in_team() __asm__("omp_get_thread_num");
int team_size() __asm__("omp_get_num_threads");
#else
inline int thread_in_team() { return 0; }
inline int team_size() { return 1; }
#endif

} // namespace apollo::detail
