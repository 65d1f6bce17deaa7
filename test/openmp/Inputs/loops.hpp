#pragma once

#include <vector>

#define PARALLEL _Pragma("omp parallel for")
#define FOR_EACH(i, count) PARALLEL for (int i = 0; i < (count); ++i)
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define SUM_TWICE(sum, count, term)                                            \
  do {                                                                         \
    (sum) = 0;                                                                 \
    PRAGMA(omp parallel for reduction(+ : sum))                                \
    for (int k = 0; k < (count); ++k)                                          \
      (sum) += (term);                                                         \
    PRAGMA(omp parallel for reduction(+ : sum))                                \
    for (int k = 0; k < (count); ++k)                                          \
      (sum) += (term);                                                         \
  } while (false)

template <class Body> void for_all(int count, Body body) {
#ifdef _OPENMP
#pragma omp parallel for
#endif
  for (int i = 0; i < count; ++i)
    body(i);
}

template <class T> struct Field {
  std::vector<T> cells;

  void scale(T factor) {
    const auto run = [&] {
#pragma omp parallel for
      for (auto &cell : cells)
        cell *= factor;
    };
    run();
  }
};
