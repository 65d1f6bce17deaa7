// Statements and loops that the stand-in lacks. This builds with each release.
// REQUIRES: real-raja
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 30
#include "case.hpp"

#include <RAJA/RAJA.hpp>

#ifndef RAJA_STAND_IN_REDUCER // The linters have only the stand-in.
using Parallel = RAJA::omp_parallel_for_exec;
using Serial = RAJA::seq_exec;
using Collapsed = RAJA::omp_parallel_collapse_exec;
using Range = RAJA::TypedRangeSegment<int>;
using RAJA::ArgList;
using RAJA::KernelPolicy;
using RAJA::make_tuple;
using namespace RAJA::statement;

RAJA_INDEX_VALUE(Zone, "Zone");

static void nests(double *x) {
  const auto cube = make_tuple(Range(1, 8), Range(1, 8), Range(1, 8));
  RAJA::kernel<
      KernelPolicy<Hyperplane<0, Serial, ArgList<1, 2>, Collapsed, Lambda<0>>>>(
      cube, [=](int i, int j, int k) {
        const int at = (i * 64) + (j * 8) + k;
        x[at] = static_cast<int>(x[at - 64] + x[at - 8] + x[at - 1]) % 97;
      });
  RAJA::kernel<KernelPolicy<Collapse<Collapsed, ArgList<2, 0, 1>, Lambda<0>>>>(
      cube, [=](int i, int j, int k) { x[(i * 64) + (j * 8) + k] += i - k; });

  RAJA::kernel_param<KernelPolicy<
      TileTCount<0, Param<0>, RAJA::tile_fixed<7>, Parallel,
                 ForICount<0, Param<1>, Serial,
                           If<NotEquals<Param<1>, Value<3>>, Lambda<0>>>>>>(
      make_tuple(RAJA::TypedRangeSegment<Zone>(5, 1000)), make_tuple(0, 0),
      [=](Zone zone, int tile, int place) { x[*zone] += (10 * tile) + place; });
  RAJA::kernel_param<KernelPolicy<
      Tile<0, RAJA::tile_dynamic<0>, Parallel,
           For<0, Serial, Lambda<0, RAJA::Segs<0>, RAJA::Offsets<0>>>>>>(
      make_tuple(Range(0, 1000)), make_tuple(RAJA::TileSize{13}),
      [=](int i, int offset) { x[i] += offset; });

  std::vector<int> rows{9, 2, 40, 7};
  const RAJA::TypedListSegment<int> list(rows, RAJA::resources::Host());
  RAJA::kernel<KernelPolicy<Region<
      RAJA::omp_parallel_region,
      For<0, RAJA::omp_for_nowait_static_exec<>, Lambda<0, RAJA::Segs<0>>>,
      OmpSyncThreads, For<1, RAJA::omp_for_exec, Lambda<1, RAJA::Segs<1>>>>>>(
      make_tuple(Range(0, 1000), list), [=](int i) { x[i] += 1; },
      [=](int row) { x[row] += x[999 - row]; });
}

static void teams(double *x) {
  using Teams = RAJA::LoopPolicy<RAJA::omp_for_exec>;
  RAJA::launch<RAJA::LaunchPolicy<RAJA::omp_launch_t>>(
      RAJA::ExecPlace::HOST, RAJA::LaunchParams(),
      [=](RAJA::LaunchContext context) {
        // Threads share only the outer level of these.
        RAJA::expt::loop<Teams>(
            context, Range(1, 30), Range(0, 30),
            [&](int i, int j) { x[(j * 30) + i] += x[(j * 30) + i - 1]; });
        RAJA::expt::loop_icount<Teams>(
            context, Range(1, 5), Range(2, 6), Range(3, 9),
            [&](int i, int j, int k, int first, int second, int third) {
              x[(k * 64) + (j * 8) + i] += first + (2 * second) + (3 * third);
            });
        RAJA::tile_tcount<Teams>(
            context, 6, Range(3, 1000), [&](const Range &own, int tile) {
              RAJA::loop_icount<RAJA::LoopPolicy<Serial>>(
                  context, own,
                  [&](int i, int place) { x[i] += tile - place; });
            });
      });
  RAJA::launch<RAJA::LaunchPolicy<RAJA::seq_launch_t>>(
      RAJA::LaunchParams(), [=](RAJA::LaunchContext context) {
        RAJA::expt::loop<RAJA::LoopPolicy<RAJA::omp_parallel_nested_for_exec>>(
            context, Range(1, 9), Range(0, 20),
            [&](int i, int j) { x[(j * 10) + i] += j; });
      });
}

static void reductions(double *x) {
  RAJA::TypedIndexSet<Range> set;
  for (int first = 0; first < 1000; first += 10)
    set.push_back(Range(first, first + 7));
  RAJA::forall_Icount<RAJA::ExecPolicy<RAJA::omp_parallel_for_segit, Serial>>(
      set, [=](int count, int i) { x[i] += count; });

  double sum = 1;
  RAJA::forall<Parallel>(Range(0, 1000),
                         RAJA::expt::Reduce<RAJA::operators::plus>(&sum),
                         [=](int i, auto &part) { part += x[i]; });
  const RAJA::MultiReduceMin<RAJA::omp_multi_reduce, double> least(4, 1e9);
  RAJA::forall<Parallel>(Range(0, 1000),
                         [=](int i) { least[i % 4].min(x[i]); });
  std::printf("%.1f %.1f\n", sum, least.get(3));
}

int main() {
  auto values = filled(1000, 1);
  nests(values.data());
  teams(values.data());
  reductions(values.data());
  print("x", values);
}
#endif
