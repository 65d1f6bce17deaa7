// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 19
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Parallel = RAJA::omp_parallel_for_exec;
using Range32 = RAJA::TypedRangeSegment<int>;
using Stride32 = RAJA::TypedRangeStrideSegment<int>;
using List32 = RAJA::TypedListSegment<int>;
RAJA_INDEX_VALUE_T(Zone, int, "Zone");

struct Scale {
  double *data;
  void operator()(long i) const { data[i] *= 3; }
};

template <class Index> static std::vector<Index> scattered(int count) {
  std::vector<Index> indices(count);
  for (int k = 0; k < count; ++k)
    indices[k] = static_cast<Index>(k * 7919 % 4001 + 9000);
  return indices;
}

int main() {
  auto in = filled(N, 1), out = filled(N, 2);
  const double *x = in.data();
  double *y = out.data();
  auto host = RAJA::resources::Host::get_default();
  const auto add = [=](auto i) { y[i] += x[i] * sizeof(i); };

  RAJA::forall<Parallel>(Range32(3, N - 3), add);
  RAJA::forall<Parallel>(Range32(9, 2), add);
  RAJA::forall<RAJA::omp_parallel_for_dynamic_exec<8>>(host, Range32(0, N),
                                                       RAJA::Name("add"), add);
  RAJA::forall(Parallel(), RAJA::RangeSegment(0, N), Scale{y});
  print("ranges", out);

  RAJA::forall<Parallel>(Stride32(1, N, 3), add);
  RAJA::forall<Parallel>(Stride32(N - 1, 6, -7), add);
  print("strides", out);

  const auto narrow = scattered<int>(4001);
  const auto wide = scattered<RAJA::Index_type>(3000);
  RAJA::forall<Parallel>(List32(narrow.data(), 4001, host), add);
  RAJA::forall<Parallel>(RAJA::ListSegment(wide.data(), 3000, host), add);
  print("lists", out);

  // Its segments overlap, so they must run in order.
  RAJA::TypedIndexSet<Range32, List32, Stride32> set;
  set.push_back(Range32(100, 12000));
  set.push_back(List32(narrow.data(), 2500, host));
  set.push_back(Stride32(N - 1, 0, -2));
  for (int pass = 0; pass < 2; ++pass)
    RAJA::forall<RAJA::ExecPolicy<RAJA::seq_segit, Parallel>>(
        set, [=](int i) { y[i] = y[i] * 2 + x[i]; });
  print("index set", out);

  RAJA::forall<Parallel>(RAJA::TypedRangeSegment<Zone>(5, N),
                         [=](Zone zone) { y[*zone] -= x[*zone - 5]; });
  RAJA::forall<Parallel>(narrow, add);
  RAJA::forall<Parallel>(out, [](double &value) { value += 1; });
  RAJA::forall_Icount<Parallel>(List32(narrow.data(), 4001, host), 10,
                                [=](int count, int i) { y[count] += x[i]; });
  print("other containers", out);

  const RAJA::View<const double, RAJA::Layout<2>> from(x, 100, 200);
  const RAJA::View<double, RAJA::Layout<2>> to(y, 200, 100);
  RAJA::forall<Parallel>(Range32(0, 100), [=](int row) {
    for (int column = 0; column < 200; ++column)
      to(column, row) += from(row, column);
  });
  print("views", out);

  std::vector<int> most(4096);
  int *peaks = most.data();
  RAJA::forall<Parallel>(Range32(0, N), [=](int i) {
    RAJA::atomicAdd<RAJA::auto_atomic>(y + static_cast<int>(x[i]), 1.0);
    RAJA::atomicMax<RAJA::builtin_atomic>(peaks + i % 4096, i);
  });
  print("atomics", out);
  print("atomics", most);
}
