// RAJA::launch: teams, tiles, their memory, and reducers that they capture by
// reference.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 9
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Launch = RAJA::LaunchPolicy<RAJA::omp_launch_t>;
using Teams = RAJA::LoopPolicy<RAJA::omp_for_exec>;
using Lanes = RAJA::LoopPolicy<RAJA::seq_exec>;
using Range = RAJA::TypedRangeSegment<int>;
using RAJA::LaunchContext;
using RAJA::loop;
using RAJA::operators::plus;

constexpr int width = 16;

template <class Segment, class Func>
static void through_wrapper(const Segment &segment, Func body) {
  RAJA::launch<Launch>(RAJA::LaunchParams(), [=](LaunchContext context) {
    loop<Teams>(context, segment, [&](int i) {
      body(i);
      context.releaseSharedMemory();
    });
  });
}

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  const Range lanes(0, width);
  const Range teams(0, N / width);

  // Each pass is a launch of its own.
  RAJA::launch<Launch>(RAJA::LaunchParams(), [=](LaunchContext context) {
    loop<Lanes>(context, Range(1, 4), [&](int pass) {
      const int shift = 2 * pass;
      loop<Teams>(context, teams, [&](int team) {
        RAJA_TEAM_SHARED double tile[width];
        loop<Lanes>(context, lanes,
                    [&](int k) { tile[k] = x[(team * width) + k]; });
        context.teamSync();
        loop<Lanes>(context, lanes, [&](int k) {
          x[(team * width) + k] = tile[(k + shift) % width] + k;
        });
      });
    });
  });

  RAJA::launch<Launch>(
      RAJA::LaunchParams(RAJA::Teams(N / width), RAJA::Threads(width),
                         width * sizeof(double)),
      RAJA::Name("reverse"), [=](LaunchContext context) {
        RAJA::tile<Teams>(context, width, Range(0, N), [&](const Range &own) {
          auto *tile = context.getSharedMemory<double>(width);
          loop<Lanes>(context, own, [&](int i) { tile[i % width] = x[i]; });
          loop<Lanes>(context, own,
                      [&](int i) { x[i] = tile[width - 1 - (i % width)]; });
          context.releaseSharedMemory();
        });
      });

  const RAJA::ReduceSum<RAJA::omp_reduce, double> sum(1);
  const RAJA::ReduceMax<RAJA::omp_reduce, int> most(0);
  const RAJA::MultiReduceSum<RAJA::omp_multi_reduce, int> bins(3, 0);
  double total = 2;
  RAJA::launch<Launch>(
      RAJA::LaunchParams(), RAJA::expt::Reduce<plus>(&total),
      [=](LaunchContext context, RAJA::expt::ValOp<double, plus> &part) {
        loop<Teams>(context, Range(0, N), [&](int i) {
          sum += x[i];
          part += x[i] * (i % 3);
        });
        loop<Teams>(context, Range(0, N), [&](int i) {
          most.max(static_cast<int>(x[i]));
          bins[i % 3] += static_cast<int>(x[i]);
        });
      });
  const auto add = [=](int i) {
    sum += 2 * x[i];
    bins[i % 3] += 1;
  };
  through_wrapper(Range(0, N), add);
  const int chosen[] = {8, 2, 5000};
  through_wrapper(RAJA::TypedListSegment<int>(
                      chosen, 3, RAJA::resources::Host::get_default()),
                  add);
  std::printf("%.1f %.1f %d %d\n", sum.get(), total, most.get(), bins.get(2));

  RAJA::launch<RAJA::LaunchPolicy<RAJA::seq_launch_t>>(
      RAJA::LaunchParams(), [=](LaunchContext context) {
        x[0] += 1;
        loop<RAJA::LoopPolicy<RAJA::omp_parallel_for_exec>>(
            context, Range(1, N), [&](int i) { x[i] *= 2; });
      });
  print("x", values);
}
