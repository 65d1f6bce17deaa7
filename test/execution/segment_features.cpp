// An index set is tuned segment by segment, each kind by itself.
// RUN: %{apollo} --apollo-offload=none -O2 %s -o %t && %{launches} %t 2>&1 | FileCheck %s
// CHECK: index_type=range stride=1 num_segments=4: {{[a-z0-9-]+}} 10{{(-|, [a-z0-9-]+ )}}500;
// CHECK-SAME: index_type=strided stride=-2 num_segments=4: {{[a-z0-9-]+}} 50;
// CHECK-SAME: index_type=list stride=0 num_segments=4: {{[a-z0-9-]+}} 3{{$}}
// RUN: %{rewrite} --kernels %s -- | grep index_type=IndexSet
// RUN: not --crash %t 0 2>&1 | grep 'error: a RangeStrideSegment has a stride of 0'
#include <apollo/apollo.hpp>

#include <vector>
using namespace apollo;

int main(int argc, char **) {
  std::vector<double> x(1000);
  const int list[] = {900, 950, 901};
  IndexSet set;
  set.push_back(RangeSegment(0, 10));
  set.push_back(RangeSegment(100, 600));
  set.push_back(RangeStrideSegment(800, 700, argc > 1 ? 0 : -2));
  set.push_back(ListSegment(list, 3));
  for (int step = 0; step < 50; ++step)
    forall<auto_exec>(set, [&](long i) { x[i] += 1; });
}
