#pragma once

#include <omp.h>

namespace RAJA {

namespace resources {
struct Host {
  static Host get_default() { return {}; }
};
struct Resource {
  Resource(Host /*host*/) {}
};
template <class Resource> struct EventProxy {
  EventProxy(Resource /*resource*/) {}
};
} // namespace resources

template <class... Traits> struct PolicyBaseT {};
template <class Inner> struct wrapper {};

namespace policy {
namespace sequential {
struct seq_exec {};
struct seq_launch_t {};
struct seq_reduce {};
} // namespace sequential

namespace simd {
struct simd_exec {};
} // namespace simd

namespace omp {
struct Parallel {};
namespace internal {
template <omp_sched_t Kind, int Chunk> struct Schedule {
  static constexpr omp_sched_t schedule = Kind;
  static constexpr int chunk_size = Chunk;
};
} // namespace internal
inline constexpr int default_chunk_size = -1;
struct Auto : internal::Schedule<omp_sched_auto, default_chunk_size> {};
template <int Chunk = default_chunk_size>
struct Static : internal::Schedule<omp_sched_static, Chunk> {};
template <int Chunk = default_chunk_size>
using Dynamic = internal::Schedule<omp_sched_dynamic, Chunk>;
template <int Chunk = default_chunk_size>
using Guided = internal::Schedule<omp_sched_guided, Chunk>;
struct Runtime {};
template <class Schedule> struct omp_for_schedule_exec {};
template <class Schedule> struct omp_for_nowait_schedule_exec {};
struct omp_parallel_region {};
struct omp_launch_t {};
struct omp_reduce {};
struct omp_reduce_ordered {};
} // namespace omp

namespace indexset {
template <class OverSegments, class InSegment> struct ExecPolicy {};
} // namespace indexset
} // namespace policy

using policy::indexset::ExecPolicy;
using policy::omp::omp_for_nowait_schedule_exec;
using policy::omp::omp_for_schedule_exec;
using policy::omp::omp_launch_t;
using policy::omp::omp_parallel_region;
using policy::omp::omp_reduce;
using policy::omp::omp_reduce_ordered;
using policy::sequential::seq_exec;
using policy::sequential::seq_launch_t;
using policy::sequential::seq_reduce;
using policy::simd::simd_exec;

template <class Inner>
using omp_parallel_exec = PolicyBaseT<policy::omp::Parallel, wrapper<Inner>>;
using omp_for_exec = omp_for_schedule_exec<policy::omp::Auto>;
template <int Chunk = policy::omp::default_chunk_size>
using omp_for_nowait_static_exec =
    omp_for_nowait_schedule_exec<policy::omp::Static<Chunk>>;
using omp_parallel_for_exec = omp_parallel_exec<omp_for_exec>;
template <int Chunk = policy::omp::default_chunk_size>
using omp_parallel_for_static_exec =
    omp_parallel_exec<omp_for_schedule_exec<policy::omp::Static<Chunk>>>;
template <int Chunk = policy::omp::default_chunk_size>
using omp_parallel_for_dynamic_exec =
    omp_parallel_exec<omp_for_schedule_exec<policy::omp::Dynamic<Chunk>>>;
template <int Chunk = policy::omp::default_chunk_size>
using omp_parallel_for_guided_exec =
    omp_parallel_exec<omp_for_schedule_exec<policy::omp::Guided<Chunk>>>;
using omp_parallel_for_runtime_exec =
    omp_parallel_exec<omp_for_schedule_exec<policy::omp::Runtime>>;
using seq_segit = seq_exec;
using omp_parallel_for_segit = omp_parallel_for_exec;

template <class Policy> inline constexpr bool forks = false;
template <class Inner>
inline constexpr bool forks<omp_parallel_exec<Inner>> = true;

} // namespace RAJA
