// Each body twice: as a kernel, and as a plain function for llvm-objdump.
#include <apollo/apollo.hpp>

#include <algorithm>
#include <cmath>

#define KERNEL(Body)                                                           \
  extern "C" void plain_##Body(const Body &body, int i) { body(i); }           \
  void kernel_##Body(const Body &body) {                                       \
    apollo::forall<apollo::auto_exec>(0, 8, body);                             \
  }

inline double ratio(double a, double b) { return a / (b + 1); }
double opaque(double);

struct Arithmetic {
  void operator()(int i) const {
    out[i] = std::min(std::max(ratio(in[i], a), b), a) * a + in[i + 1] / b;
  }
  double *out;
  const double *in;
  double a, b;
};
KERNEL(Arithmetic)

struct Integers {
  void operator()(int i) const {
    out[i] = ((out[i] << by) ^ (i >> 3)) - (mask & i);
  }
  int *out;
  int by, mask;
};
KERNEL(Integers)

struct Branches {
  void operator()(int i) const {
    for (int j = 0; j < n; ++j)
      if (x[j] > x[i])
        x[i] = -std::sqrt(opaque(x[j]));
  }
  double *x;
  int n;
};
KERNEL(Branches)
