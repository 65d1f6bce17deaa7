// EVERY-VARIANT
// LAUNCHES: 7
#include "case.hpp"
#include <atomic>

template <class T> void update() {
  std::vector<T> cells(N, 50);
  T *cell = cells.data() + N / 2;
  forall<auto_exec>(0, 3000, [=](int i) {
    atomic_add(cell, static_cast<T>(i % 100 == 0));
    atomic_sub(cell + 1, static_cast<T>(i % 100 == 0));
    atomic_min(cell + 2, static_cast<T>(i % 40 + 3));
    atomic_max(cell + 3, static_cast<T>(i % 90));
    atomic_exchange(cell + 4, static_cast<T>(9));
    atomic_compare_exchange(cell + 5, static_cast<T>(50), static_cast<T>(1));
  });
  for (int k = 0; k < 7; ++k)
    std::printf("%g ", static_cast<double>(cell[k]));
}

int main() {
  update<signed char>(), update<unsigned short>(), update<int>();
  update<unsigned long>(), update<float>(), update<double>();

  int count = 0;
  std::atomic<long> standard{0};
  forall<auto_exec>(0, N, [&](int i) {
    atomic_add(&count, 1);
    standard += i;
  });
  std::printf("%d %ld\n", count, standard.load());
}
