// Throwing and inline assembly are errors at their own line.
// RUN: %{verify} --apollo-offload=host %s
#include <apollo/apollo.hpp>

#include <vector>
using namespace apollo;

void throws(double *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    if (x[i] < 0)
      throw i; // expected-error {{it may throw an exception; check before}}
  });
}

// The place is the user's line, not one inside the library.
void checks_bounds(std::vector<double> &x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [&](int i) {
    x.at(i) = 1; // expected-error {{it may throw an exception}}
  });
}

void assembles(double *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    asm volatile("nop"); // expected-error {{it has inline assembly; write it}}
    x[i] = 1;
  });
}
