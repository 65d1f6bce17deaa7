#pragma once

#include "RAJA/segments.hpp"

#include <type_traits>

namespace RAJA::internal {

template <class Schedule>
constexpr int least_chunk = Schedule::chunk_size > 0 ? Schedule::chunk_size : 1;

/// Calls `run` for the positions that the schedule gives to this thread.
/// Without `monotonic`, Clang 19 may vectorise a sum in memory and lose terms.
template <class Schedule, class Run> void share(Index_type count, Run run) {
  if constexpr (__is_same(Schedule, seq_exec)) {
    for (Index_type k = 0; k < count; ++k)
      run(k);
  } else if constexpr (__is_same(Schedule, policy::omp::Runtime)) {
#pragma omp for schedule(runtime) nowait
    for (Index_type k = 0; k < count; ++k)
      run(k);
  } else if constexpr (Schedule::schedule == omp_sched_dynamic) {
#pragma omp for schedule(monotonic : dynamic, least_chunk<Schedule>) nowait
    for (Index_type k = 0; k < count; ++k)
      run(k);
  } else if constexpr (Schedule::schedule == omp_sched_guided) {
#pragma omp for schedule(monotonic : guided, least_chunk<Schedule>) nowait
    for (Index_type k = 0; k < count; ++k)
      run(k);
  } else if constexpr (Schedule::chunk_size > 0) {
#pragma omp for schedule(static, Schedule::chunk_size) nowait
    for (Index_type k = 0; k < count; ++k)
      run(k);
  } else {
#pragma omp for schedule(static) nowait
    for (Index_type k = 0; k < count; ++k)
      run(k);
  }
}

} // namespace RAJA::internal
