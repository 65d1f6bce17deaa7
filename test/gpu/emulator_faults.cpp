// The emulated GPU ends a kernel that touches what a real one could not.
// REQUIRES: emulated-gpu
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %{for-emulator} -O2 %s -o program && %{retarget} program
// RUN: %{emulated} ./program mapped 2>&1 | grep 'launches=1 '
// RUN: not --crash %{emulated} ./program heap 2>&1 | FileCheck %s --check-prefix=FOREIGN
// RUN: not --crash %{emulated} ./program beyond 2>&1 | FileCheck %s --check-prefix=FOREIGN
// RUN: not --crash %{emulated} ./program odd 2>&1 | grep 'error: .* is misaligned'
// FOREIGN: emulated-gpu: error: thread 0 of block 0 touched {{.*}}, which is not in this GPU's memory
#include <omp.h>

#include <string>
#include <vector>

int main(int, char **argv) {
  const std::string place = argv[1];
  std::vector<long> heap(8);
  char *mapped = static_cast<char *>(omp_target_alloc(1 << 20, 0));
  char *bytes = mapped + (place == "beyond" ? 1 << 20 : place == "odd" ? 3 : 0);
  long *target =
      place == "heap" ? heap.data() : reinterpret_cast<long *>(bytes);
#pragma omp target teams distribute parallel for is_device_ptr(target)
  for (int i = 0; i < 8; ++i)
    target[i] = i;
}
