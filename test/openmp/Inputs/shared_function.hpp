#pragma once

template <class Body> [[gnu::noinline]] void call(Body body) { body(1); }

/// The user's lambda has the signature that a copy of the loop's body could have.
inline void work(double *x) {
#pragma omp parallel for
  for (int i = 0; i < 100; ++i)
    x[i] += 1;
  call([x](int i) { x[i] += 1000; });
}
