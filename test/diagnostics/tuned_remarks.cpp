// A tuned loop that is refused stays on the host, with one remark.
// RUN: %{verify}=shown --apollo-offload=host -Werror %s
// RUN: %{verify}=quiet --apollo-offload=host --apollo-remarks=none %s
// RUN: %{verify}=quiet --apollo-offload=none %s
// quiet-no-diagnostics
#include <apollo/apollo.hpp>

double opaque(double);

template <class T> void apply(T *x) {
  // shown-note@+1 {{in this forall<auto_exec>}}
  apollo::forall<apollo::auto_exec>(0, 8, [=](int i) {
    x[i] = opaque(x[i]); // shown-remark {{stays on the host: it calls 'opaque}}
  });
}

template void apply(float *);
template void apply(double *);
