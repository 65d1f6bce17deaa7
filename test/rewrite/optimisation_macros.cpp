// The analysis compiles at -O2, but must see the code that the user's level selects.
// RUN: %{rewrite} --kernels %s -- -O0 | grep 'write x\[i\]'
// RUN: %{rewrite} --kernels %s -- -O2 | grep 'write x\[i + 1\]'
// RUN: %{rewrite} --kernels %s -- -Os | grep 'write x\[i + 2\]'
#include <apollo/apollo.hpp>

#if defined(__OPTIMIZE_SIZE__)
constexpr int shift = 2;
#elif defined(__OPTIMIZE__) || !defined(__NO_INLINE__)
constexpr int shift = 1;
#else
constexpr int shift = 0;
#endif

void clear(double *x, int n) {
  apollo::forall<apollo::auto_exec>(0, n, [=](int i) { x[i + shift] = 0; });
}
