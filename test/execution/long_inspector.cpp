// An inspector of this length would be slow to compile. Without one, a
// vector is still mapped whole, and a launch through a pointer runs on the host.
// RUN: %{apollo} -O2 %s -o %t
// RUN: %{strict} APOLLO_VARIANT=offload %t 2>&1 | FileCheck %s
// CHECK-DAG: 630 630
// CHECK-DAG: warning: {{.*}}too long a computation
// CHECK-DAG: strict-device: launches=1 to=
#include <apollo/apollo.hpp>

#include <cstdio>
#include <utility>
#include <vector>

constexpr int size = 1000;
using Hops = std::make_integer_sequence<int, 250>;

template <class Table, int... Numbers>
static int follow(const Table &next, int at,
                  std::integer_sequence<int, Numbers...> /*all*/) {
  ((at = next[(at + (Numbers % 2)) % size]), ...);
  return at;
}

int main() {
  std::vector<int> next(size), by_name(size), by_pointer(size);
  for (int i = 0; i < size; ++i)
    next[i] = (i + 2) % size;
  const int *pointer = next.data();
  apollo::forall<apollo::auto_exec>(
      0, size, [&](int i) { by_name[i] = follow(next, i, Hops()); });
  apollo::forall<apollo::auto_exec>(
      0, size, [&](int i) { by_pointer[i] = follow(pointer, i, Hops()); });
  std::printf("%d %d\n", by_name[5], by_pointer[5]);
}
