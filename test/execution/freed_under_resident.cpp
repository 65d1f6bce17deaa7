// An array ends before its Resident. The strict device has an allocator of its
// own, so only the emulated GPU shows `free` and `realloc`.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{apollo} %s -o program
// RUN: %{strict} ./program vectors 2>&1 | FileCheck %s --check-prefix=VECTORS --implicit-check-not=apollo:
// VECTORS-DAG: assigned 21 7, grown 2 6
// VECTORS-DAG: strict-device: launches=6 to=
// RUN: for next in launch fetch replace end; do \
// RUN:   not %{strict} ./program $next 2>&1 | FileCheck %s --check-prefix=LOST || exit 1; done
// LOST: apollo: error: an array of 4000 bytes was reallocated or freed under its Resident
// LOST-NOT: went on
// RUN: %if emulated-gpu %{ %{for-emulator} %s -o program && %{retarget} program && \
// RUN:   %{emulated} ./program blocks 2>&1 | FileCheck %s --check-prefix=BLOCKS %}
// BLOCKS-DAG: reallocated 2, reused 6
// BLOCKS-DAG: emulated-gpu: launches=4 to=
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>
using namespace apollo;

constexpr int size = 1000;

void add_one(int *x) {
  forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] += 1; });
}

struct Patch {
  explicit Patch(int value) : values(size, value) {}

  std::vector<int> values;
  Resident keep{values.data(), size};
};

void vectors() {
  Patch one(10), other(20);
  add_one(one.values.data()), add_one(other.values.data());
  one = std::move(other);
  const std::vector<int> in_its_place(size, 7);
  one.keep.to_host();

  Patch grown(0);
  add_one(grown.values.data());
  grown.keep.to_host();
  grown.values.resize(2 * size);
  // Most likely at the old address, where the old Resident has no more say.
  Patch next(4);
  add_one(next.values.data()), add_one(grown.values.data());
  grown.keep.host_changed();
  add_one(next.values.data());
  next.keep.to_host();
  std::printf("assigned %d %d, grown %d %d\n", one.values[9], in_its_place[9],
              grown.values[9], next.values[9]);
}

void blocks() {
  auto *x = static_cast<int *>(std::calloc(size, sizeof(int)));
  const Resident keep(x, size);
  add_one(x);
  void *larger = std::realloc(x, 100 * size);
  x = static_cast<int *>(larger);
  add_one(x);

  auto *pool = static_cast<int *>(std::calloc(2 * size, sizeof(int)));
  const Resident part(pool + size, size);
  add_one(pool + size);
  part.to_host();
  std::free(pool);
  pool = static_cast<int *>(std::malloc(2 * size * sizeof(int)));
  std::fill_n(pool, 2 * size, 5);
  add_one(pool + size);
  std::printf("reallocated %d, reused %d\n", x[9], pool[size]);
  std::free(x), std::free(pool);
}

void grow_without_fetching(const std::string &next) {
  Patch patch(0);
  add_one(patch.values.data());
  patch.values.resize(2 * size);
  if (next == "launch")
    forall<cpu_serial_exec>(0, 1, [&](int i) { ++patch.values[i]; });
  else if (next == "fetch")
    patch.keep.to_host();
  else if (next == "replace")
    patch.keep = Resident(patch.values.data(), 2 * size);
  if (next != "end")
    std::puts("went on");
}

int main(int, char **argv) {
  const std::string use = argv[1];
  if (use == "vectors")
    vectors();
  else if (use == "blocks")
    blocks();
  else
    grow_without_fetching(use);
}
