// With unified memory a kernel needs no extents, and nothing is copied. The data
// is on the stack, where the strict device lets a kernel touch it.
// RUN: %{apollo} -O0 %s -o %t && %{strict} %t 2>&1 | FileCheck %s
// RUN: %{apollo} -O2 %s -o %t && %{strict} %t 2>&1 | FileCheck %s
// RUN: %if cuda %{ %{sm_90} -O2 %s -o %t.gpu %}
// CHECK-DAG: results 1000 2 1
// CHECK-DAG: strict-device: launches=2 to=0 from=0
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cstdio>
using namespace apollo;

#pragma omp requires unified_shared_memory

struct Node {
  int weight;
  Node *next;
};

int factor = 2;
constexpr int longest[] = {9, 8};

int main() {
  Node nodes[100];
  int lengths[100];
  for (int i = 0; i < 100; ++i)
    nodes[i] = {1, nullptr};
  const Resident keep(lengths, 100);

  forall<gpu_parallel_exec>(0, 100, [&](int i) {
    if (i % 4 != 0)
      nodes[i].next = &nodes[i - 1];
  });
  ReduceSum<int> total(500);
  forall<gpu_parallel_exec>(RangeStrideSegment(99, -1, -1), [&](int i) {
    lengths[i] = 0;
    for (const Node *node = &nodes[i]; node != nullptr; node = node->next)
      lengths[i] += factor * node->weight;
    total += std::min(lengths[i], longest[1]);
  });
  std::printf("results %d %d %d\n", total.get(), lengths[0],
              nodes[1].next == nodes);
}
