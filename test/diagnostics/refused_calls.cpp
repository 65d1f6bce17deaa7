// A call that a device cannot make is an error at that call, with a fix.
// RUN: %{verify} --apollo-offload=host %s
#include <apollo/apollo.hpp>
using namespace apollo;

double opaque(double);

static double helper(double value) {
  // expected-error-re@+1 {{cannot offload this loop: it calls 'opaque{{.*}}', which has no visible body; define it}}
  return opaque(value) + 1;
}

void through_helper(double *x) {
  // expected-note@+1 {{in this forall<gpu_parallel_exec>}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] = helper(x[i]); // expected-note {{called from here}}
  });
}

void through_pointer(double *x, double (*function)(double)) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] = function(x[i]); // expected-error {{it makes an indirect call}}
  });
}

struct Material {
  virtual double pressure(double) const = 0;
};

void through_virtual(double *x, const Material &material) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [&](int i) {
    x[i] = material.pressure(x[i]); // expected-error {{virtual function}}
  });
}

static int depth(int n) {
  // expected-error-re@+1 {{it calls 'depth{{.*}}' recursively; write it as a loop}}
  return n < 2 ? n : depth(n - 1) % n + 1;
}

void recursive(int *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    x[i] = depth(x[i]); // expected-note {{called from here}}
  });
}
