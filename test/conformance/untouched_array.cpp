// An array that this launch never reaches is still not null on the device.
// LAUNCHES: 1
#include "case.hpp"

int main() {
  auto flags = filled(N, 1), extra = filled(N, 2);
  double *flag = flags.data(), *optional = extra.data();
  forall<gpu_parallel_exec>(0, 100, [=](int i) {
    flag[i] = optional != nullptr ? 1 : 0;
    if (optional != nullptr && i > 1000)
      optional[i] = 0;
  });
  print("flags", flags);
}
