// A view that loops over its strides is copied by a nested lambda and a helper.
// LAUNCHES: 2
#include "case.hpp"
#include <array>

struct View {
  double *origin;
  long strides[2];

  double &operator[](std::array<long, 2> at) const {
    long offset = 0;
    for (int axis = 0; axis < 2; ++axis)
      offset += at[axis] * strides[axis];
    return origin[offset];
  }
};

static double left_of(View view, long row, long column) {
  return view[{row, column - 1}];
}

int main() {
  auto from = filled(N, 1), to = filled(N, 2);
  const View in{from.data(), {100, 1}}, out{to.data(), {1, 200}};
  forall<gpu_parallel_exec>(0, 200, [=](int row) {
    forall<simd_exec>(
        0, 100, [=](int column) { out[{row, column}] += in[{row, column}]; });
  });
  forall<gpu_parallel_exec>(
      1, 100, [&](int column) { out[{7, column}] = left_of(in, 199, column); });
  print("to", to);
}
