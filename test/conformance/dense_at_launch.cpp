// A write need not go to the device first if the launch shows it to leave no
// gap. The same kernels keep the gaps where there are some.
// EVERY-VARIANT
// LAUNCHES: 9
// Only the three sections with gaps are sent: 8 * (19498 + 19500 + 39999).
// MAX-TO: 631976
#include "case.hpp"

void number_rows(int width, int height, int pitch) {
  auto field = filled(pitch * height, 1);
  double *u = field.data() + pitch + 1;
  forall<auto_exec>(-1, width - 1, -1, height - 1,
                    [=](int x, int y) { u[(y * pitch) + x] = x - (3 * y); });
  print("rows", field);
}

void number_cells(int width, int height, int skipped) {
  auto field = filled(width * height, 2);
  forall<auto_exec>(0, width, 0, height, [&](int x, int y) {
    if (x != skipped || y != skipped)
      field[(y * width) + x] = x + y;
  });
  print("cells", field);
}

void transpose_cube(int width, int height, int depth) {
  auto cube = filled<int>(width * height * depth, 3);
  forall<auto_exec>(0, width, 0, height, 0, depth, [&](int x, int y, int z) {
    cube[(((x * depth) + z) * height) + y] = x - y + (2 * z);
  });
  print("cube", cube);
}

void number_strided(int stride) {
  auto values = filled(2 * N, 4);
  double *first = &values[stride < 0 ? N : 0];
  forall<auto_exec>(0, N, [=](int i) { first[i * stride] = i; });
  print("strided", values);
}

int main() {
  number_rows(150, 130, 150);
  number_rows(148, 1, 150);
  number_rows(148, 130, 150);
  number_cells(150, 130, 40);
  transpose_cube(30, 20, 10);
  transpose_cube(1, 7, 900);
  for (const int stride : {1, -1, 2})
    number_strided(stride);
}
