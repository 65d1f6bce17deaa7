// RAJA::kernel, with its threaded levels at any depth.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 14
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Parallel = RAJA::omp_parallel_for_exec;
using Serial = RAJA::seq_exec;
using Range = RAJA::TypedRangeSegment<int>;
using RAJA::KernelPolicy;
using RAJA::make_tuple;
using RAJA::Params;
using RAJA::Segs;
using namespace RAJA::statement;

constexpr int side = 70;

int main() {
  auto as = filled(std::size_t{side} * side, 1);
  auto bs = filled(std::size_t{side} * side, 2);
  using Matrix = RAJA::View<double, RAJA::Layout<2>>;
  const Matrix a(as.data(), side, side);
  const Matrix b(bs.data(), side, side);
  const auto all = make_tuple(Range(0, side), Range(0, side));

  // The inner level stays in order, and so does the outer one below.
  RAJA::kernel<KernelPolicy<For<0, Parallel, For<1, Serial, Lambda<0>>>>>(
      make_tuple(Range(0, side), Range(1, side)),
      [=](int i, int j) { a(i, j) += a(i, j - 1); });
  RAJA::kernel<KernelPolicy<
      For<0, Serial, Lambda<1, Segs<0>>, For<1, Parallel, Lambda<0>>>>>(
      make_tuple(Range(1, 9), Range(0, side)),
      [=](int i, int j) { b(i, j) += b(i - 1, j); },
      [=](int i) { b(i - 1, 0) = b(i - 1, side - 1); });

  RAJA::kernel<KernelPolicy<Collapse<RAJA::omp_parallel_collapse_exec,
                                     RAJA::ArgList<1, 0>, Lambda<0>>>>(
      make_tuple(Range(2, side),
                 RAJA::TypedRangeStrideSegment<int>(side - 1, 0, -3)),
      [=](int i, int j) { a(i, j) -= b(j, i); });
  RAJA::kernel<KernelPolicy<For<0, Parallel, For<1, Parallel, Lambda<0>>>>>(
      all, [=](int i, int j) { b(i, j) += i - j; });

  // RAJA would copy the reducer for each lane.
  const RAJA::ReduceSum<RAJA::omp_reduce, double> sum(1);
  RAJA::kernel<
      KernelPolicy<For<0, Parallel, For<1, RAJA::simd_exec, Lambda<0>>>>>(
      all, [=](int i, int j) { sum += a(i, j); });
  std::printf("%.1f\n", sum.get());

  RAJA::kernel_param<KernelPolicy<
      For<0, Parallel, Lambda<0, Params<0>>, For<1, Serial, Lambda<1>>,
          Lambda<2, Segs<0>, Params<0, 1>>>>>(
      all, make_tuple(0.0, 3), [](double &dot) { dot = 0; },
      [=](int i, int j, double &dot, int /*scale*/) { dot += a(i, j) * j; },
      [=](int i, double dot, int scale) { b(i, i) = dot * scale; });

  using Row = RAJA::LocalArray<double, RAJA::PERM_I, RAJA::SizeList<16>>;
  RAJA::kernel_param<
      KernelPolicy<Tile<1, RAJA::tile_fixed<16>, Parallel,
                        For<0, Serial,
                            InitLocalMem<RAJA::cpu_tile_mem, RAJA::ParamList<0>,
                                         For<1, Serial, Lambda<0>>,
                                         For<1, Serial, Lambda<1>>>>>>>(
      all, make_tuple(Row()),
      [=](int i, int j, const Row &row) { row(j % 16) = a(i, j); },
      [=](int i, int j, const Row &row) { a(i, j) = row(j % 16 / 2) + j; });

  RAJA::kernel<KernelPolicy<For<0, Parallel, For<1, Serial, Lambda<0>>>>>(
      make_tuple(Range(5, 5), Range(0, side)),
      [=](int i, int j) { a(i, j) = 0; });
  print("a", as);
  print("b", bs);
}
