// A loop reads a local that a helper then changes. In device code, LLVM's OpenMPOpt
// takes it for a constant.
// LAUNCHES: 3
#include "case.hpp"

#include <utility>

[[gnu::noinline]] void advance(unsigned &state) {
  state = state * 1103515245U + 12345U;
}

struct Cursor {
  [[gnu::noinline]] void step() { at += 3; }
  int at;
};

int main() {
  const auto x = filled<int>(1000, 1);
  auto y = filled<unsigned>(1000, 2);
  forall<gpu_parallel_exec>(0, 1000, [&](int i) {
    unsigned state = 7;
    for (int k = 0; k < x[i] % 5; ++k) {
      y[i] += state >> 8U;
      advance(state);
    }
  });
  print("random", y);
  forall<gpu_parallel_exec>(0, 1000, [&](int i) {
    Cursor cursor;
    cursor.at = 1;
    for (int k = 0; k < x[i] % 7; ++k, cursor.step())
      y[i] += cursor.at;
  });
  print("cursor", y);
  forall<gpu_parallel_exec>(0, 1000, [&](int i) {
    unsigned even = 1, odd = 100;
    for (int k = 0; k < x[i] % 6; ++k, std::swap(even, odd))
      y[i] += even;
  });
  print("swapped", y);
}
