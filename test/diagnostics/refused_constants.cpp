// Constants whose value the device cannot be given.
// RUN: %{verify} --apollo-offload=host %s
#include <apollo/apollo.hpp>

#include <algorithm>
using namespace apollo;

void static_locals(double *x) {
  static const double weights[] = {1, 2, 3};
  static constexpr double limit = 4;
  // expected-note@+1 2 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{a static constant of a function that does not run}}
    x[i] *= weights[i % 3];
    // expected-error@+1 {{declare it at namespace scope, or inside the loop}}
    x[i] += weights[1];
  });
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{limit', a static constant}}
    x[i] = std::max(x[i], limit);
  });
}

template <class T> const T huge[9000] = {1, 2};
void templated_and_large(double *x) {
  // expected-note@+1 {{in this forall}}
  forall<gpu_parallel_exec>(0, 8, [=](int i) {
    // expected-error@+1 {{it uses 'huge<double>', a variable that}}
    x[i] = huge<double>[i];
  });
}
