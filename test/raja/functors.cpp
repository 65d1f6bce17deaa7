// A team loop's body may be an object of any class. RAJA calls that of an
// `omp for` where it is, and a copy of that of a parallel loop.
// RUN: %{raja-case} %s
// EVERY-VARIANT
// LAUNCHES: 2
#include "case.hpp"

#include <RAJA/RAJA.hpp>

using Launch = RAJA::LaunchPolicy<RAJA::omp_launch_t>;
using Teams = RAJA::LoopPolicy<RAJA::omp_for_exec>;
using Range = RAJA::TypedRangeSegment<int>;
using RAJA::LaunchContext;

template <class Func> static void sweep(const Func &body) {
  RAJA::launch<Launch>(RAJA::LaunchParams(), [&](LaunchContext context) {
    RAJA::loop<Teams>(context, Range(0, N), body);
  });
}

template <class Derived> class Sweep {
public:
  void operator()(int i) const { static_cast<const Derived *>(this)->cell(i); }

private:
  Sweep() = default;
  friend Derived;
};

struct Heat : Sweep<Heat> {
  explicit Heat(double *x) : x(x) {}
  void cell(int i) const { x[i] += i; }
  double *x;
};

struct Solid {
  explicit Solid(double *x) : x(x) {}
  virtual ~Solid() = default;
  virtual void operator()(int i) const { x[i] *= 2; }
  double *x;
};

struct Gas : Solid {
  using Solid::Solid;
  void operator()(int i) const override { x[i] *= 3; }
};

struct Summing {
  void operator()(int i) const { sum += x[i]; }
  const double *x;
  RAJA::ReduceSum<RAJA::omp_reduce, double> sum;
};

struct Changing {
  // NOLINTNEXTLINE(readability-make-member-function-const)
  void operator()(int i) { x[i] -= 5; }
  double *x;
};

int main() {
  auto values = filled(N, 1);
  double *x = values.data();
  sweep<Sweep<Heat>>(Heat(x));
  sweep<Solid>(Gas(x));

  const RAJA::ReduceSum<RAJA::omp_reduce, double> sum(0);
  RAJA::launch<Launch>(RAJA::LaunchParams(), [=](LaunchContext context) {
    RAJA::loop<Teams>(context, Range(0, N), Summing{x, sum});
  });
  std::printf("%.1f\n", sum.get());

  RAJA::launch<RAJA::LaunchPolicy<RAJA::seq_launch_t>>(
      RAJA::LaunchParams(), [=](LaunchContext context) {
        RAJA::loop<RAJA::LoopPolicy<RAJA::omp_parallel_for_exec>>(
            context, Range(0, N), Changing{x});
      });
  print("x", values);
}
