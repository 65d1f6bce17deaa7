// Arrays beyond the kernel's limit on mappings are copied at each launch.
// `app COUNT` instead prints what it costs to track that many.
// RUN: %{heap-case} %s
// LAUNCHES: 1200
#include "case.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <string>

using Arrays = std::vector<std::vector<double>>;
constexpr int size = 300;

/// Every other one, so that no two guards share a mapping.
static void advance(Arrays &arrays) {
  for (std::size_t k = 0; k < arrays.size(); k += 2) {
    double *x = arrays[k].data();
    forall<gpu_parallel_exec>(0, size, [=](int i) { x[i] += i; });
  }
}

static double live(std::size_t count) {
  Arrays arrays(2 * count, filled(size, 1));
  double total = 0;
  for (int round = 0; round < 2; ++round) {
    advance(arrays);
    advance(arrays);
    for (auto &array : arrays)
      total += array[7]++;
  }
  return total;
}

/// Splits a region until the kernel refuses, and then gives a few back.
static void use_up_mappings() {
  std::size_t most = 0;
  std::ifstream("/proc/sys/vm/max_map_count") >> most;
  const std::size_t page = getpagesize();
  auto *region = static_cast<char *>(mmap(nullptr, most * page, PROT_NONE,
                                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::size_t used = 0;
  while (used < most && mprotect(region + (used * page), page, PROT_READ) == 0)
    used += 2;
  munmap(region, 100 * page);
}

int main(int argc, char **argv) {
  live(1);
  if (argc > 1) {
    const std::size_t count = std::stoul(argv[1]);
    const auto start = std::chrono::steady_clock::now();
    live(count);
    const std::chrono::duration<double, std::micro> time =
        std::chrono::steady_clock::now() - start;
    std::printf("%.1f us for each array\n",
                time.count() / static_cast<double>(count));
    return 0;
  }
  use_up_mappings();
  std::printf("%.0f\n", live(150));
  std::printf("%.0f\n", live(150));
}
