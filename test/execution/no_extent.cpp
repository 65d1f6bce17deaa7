// Where only the running kernel knows its subscripts, the launch stays on the
// host and says why, unless no correct access can leave the array.
// RUN: %{apollo} -std=c++20 -O2 %s -o %t
// RUN: %{strict} %t 2>&1 | FileCheck %s --implicit-check-not=warning
#include <apollo/apollo.hpp>

#include <omp.h>

#include <cstdio>
#include <numeric>
#include <span>
#include <vector>
using namespace apollo;

constexpr int size = 20000;
int global[100];

struct Base {
  void compact(int *count);
  std::vector<int> unrelated;
};
struct Derived : Base {
  int *out;
};

// `out` lies where the vector of a second Base would.
void Base::compact(int *count) {
  // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found: it depends on the result of an atomic operation; index a std::vector
  forall<gpu_parallel_exec>(0, 100, [this, count](int i) {
    static_cast<Derived *>(this)->out[atomic_add(count, 1)] = i;
  });
}

int main() {
  std::vector<int> kept(size), table(size, 1), cells(size, -99999999);
  int *out = kept.data(), count = 0;
  Derived{{}, out}.compact(&count);
  {
    const Resident part(out, count + 10);
    // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found
    forall<gpu_parallel_exec>(0, 100, [&](int i) {
      out[atomic_add(&count, 1)] = i; // Past the Resident.
    });
  }
  const std::span<int> interior(out + count + 4, 100);
  count = -4;
  // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found
  forall<gpu_parallel_exec>(0, 100, [&](int i) {
    interior.data()[atomic_add(&count, 1)] = i; // Before the span.
  });

  // These are whole objects, or pass to the device as they are.
  const int device = omp_get_default_device();
  auto *on_device = static_cast<int *>(omp_target_alloc(400, device));
  const Resident part(out, 310);
  count = 0;
  forall<gpu_parallel_exec>(0, 100, [&, on_device](int i) {
    const int next = atomic_add(&count, 1);
    kept[300 + next] = global[next] = on_device[next] = i;
  });
  omp_target_free(on_device, device);
  part.to_host();

  // The inspector cannot know that these two are one array.
  int *stored = cells.data(), *loaded = cells.data(), *value = table.data();
  // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found: it depends on data that the loop changes
  forall<gpu_parallel_exec>(0, size / 2, [=](int i) {
    stored[i] = 5;
    stored[i] += value[value[loaded[i]]];
  });
  // Here it learns that only after it has loaded a wild subscript.
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  // CHECK: warning: {{.*}}:[[@LINE+1]]:{{.*}} cannot be found: it depends on data that the loop changes
  forall<gpu_parallel_exec>(size / 2, size, [=, at = order.data()](int i) {
    const int cell = at[i];
    stored[cell] = 7;
    stored[cell] += value[value[loaded[cell]]];
  });
  // CHECK-DAG: results 19800 4950 6 8
  // CHECK-DAG: strict-device: launches=1 to=
  std::printf("results %d %d %d %d\n",
              std::accumulate(kept.begin(), kept.end(), 0),
              std::accumulate(global, global + 100, 0), cells[9], cells.back());
}
