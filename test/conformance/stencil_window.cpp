// Only the window that the range touches is moved.
// LAUNCHES: 1
// MAX-TO: 52096
// MAX-FROM: 52096
#include "case.hpp"

void smooth(int begin, int end, int radius, const double *in, double *out) {
  forall<gpu_parallel_exec>(begin, end, [=](int i) {
    out[i] = in[i - radius] + in[i] + in[i + radius];
  });
}

int main() {
  auto in = filled(N, 1), out = filled(N, 2);
  smooth(9000, 15000, 3, in.data(), out.data());
  print("out", out);
}
