// Iterations that store to one place are never run in parallel.
// RUN: %{verify} --apollo-offload=host %s
#include <apollo/apollo.hpp>
using namespace apollo;

void sums(const double *x, double &sum) {
  // expected-note@+1 {{in this forall<gpu_parallel_exec>}}
  forall<gpu_parallel_exec>(0, 8, [&](int i) {
    sum += x[i]; // expected-error {{its iterations are not independent}}
  });
  // expected-note@+1 {{in this forall<auto_exec>}}
  forall<auto_exec>(0, 8, [&](int i) {
    sum += x[i]; // expected-warning {{this loop runs serially}}
  });
  // expected-note@+1 {{in this forall<cpu_parallel_exec>}}
  forall<cpu_parallel_exec>(0, 8, [&](int i) {
    sum += x[i]; // expected-warning {{this loop runs serially}}
  });
  forall<cpu_serial_exec>(0, 8, [&](int i) { sum += x[i]; });
}

void one_iteration_stores(const double *x, double *first) {
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    if (i == 0)
      *first = x[i];
  });
}
