#pragma once

namespace RAJA {

namespace resources {
struct Host {
  static Host get_default() { return {}; }
};
struct Resource {
  Resource(Host /*host*/) {}
};
template <class Resource> struct EventProxy {
  explicit EventProxy(Resource /*resource*/) {}
};
} // namespace resources

template <class... Traits> struct PolicyBaseT {};
template <class Inner> struct wrapper {};

namespace policy {
namespace sequential {
struct seq_exec {};
struct seq_reduce {};
} // namespace sequential

namespace simd {
struct simd_exec {};
} // namespace simd

namespace omp {
struct Parallel {};
struct Auto {};
template <int Chunk> struct Dynamic {};
template <class Schedule> struct omp_for_schedule_exec {};
struct omp_reduce {};
struct omp_reduce_ordered {};
} // namespace omp

namespace indexset {
template <class OverSegments, class InSegment> struct ExecPolicy {};
} // namespace indexset
} // namespace policy

using policy::indexset::ExecPolicy;
using policy::omp::omp_for_schedule_exec;
using policy::omp::omp_reduce;
using policy::omp::omp_reduce_ordered;
using policy::sequential::seq_exec;
using policy::sequential::seq_reduce;
using policy::simd::simd_exec;

template <class Inner>
using omp_parallel_exec = PolicyBaseT<policy::omp::Parallel, wrapper<Inner>>;
using omp_for_exec = omp_for_schedule_exec<policy::omp::Auto>;
using omp_parallel_for_exec = omp_parallel_exec<omp_for_exec>;
template <int Chunk>
using omp_parallel_for_dynamic_exec =
    omp_parallel_exec<omp_for_schedule_exec<policy::omp::Dynamic<Chunk>>>;
using seq_segit = seq_exec;
using omp_parallel_for_segit = omp_parallel_for_exec;

} // namespace RAJA
