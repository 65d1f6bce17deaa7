// Pointers inside mapped memory get their device values, and come back as they
// were.
// LAUNCHES: 6
#include "case.hpp"
#include <array>

struct Patch {
  double total;
  double *cells;
  int size;
};

struct Material {
  double table[2000];
  std::vector<double> density = filled(N, 1);
  int uses[3] = {};

  void update() {
    forall<gpu_parallel_exec>(0, N, [this](int i) {
      density[i] += table[i % 2000];
      if (i < 3)
        uses[i] += 1;
    });
  }
};

int main() {
  auto a = filled(N, 1), b = filled(N, 2), c = filled(N, 3), out = filled(N, 4);
  std::vector<Patch> patches{
      {0, a.data(), N}, {0, nullptr, 0}, {0, b.data(), 9}, {0, a.data(), 5}};
  forall<gpu_parallel_exec>(0, 4, [&](int p) {
    const Patch patch = patches[p];
    for (int k = 0; k < patch.size; ++k)
      patches[p].total += patch.cells[k];
  });
  std::printf("%g %g %d\n", patches[0].total, patches[3].total,
              patches[2].cells == b.data());

  const std::array<double *, 3> fields{a.data(), b.data(), c.data()};
  double *to = out.data();
  forall<gpu_parallel_exec>(
      0, N, [=](int i) { to[i] = fields[i % 3][i] + fields[0][N - 1 - i]; });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    for (double *field : fields)
      field[i] += to[i];
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    const double *axes[] = {a.data(), b.data(), c.data()};
    to[i] += axes[static_cast<int>(a[i]) % 3][i];
  });

  // The kernel's own store to a pointer wins over putting the old one back.
  forall<gpu_parallel_exec>(0, 4, [&](int p) {
    if (patches[p].size > 5) {
      patches[p].total = patches[p].cells[5];
      patches[p].cells = nullptr;
    }
  });
  std::printf("%g %d %d\n", patches[2].total, patches[2].cells == nullptr,
              patches[3].cells == a.data());

  std::vector<Material> materials(1);
  for (int k = 0; k < 2000; ++k)
    materials[0].table[k] = k;
  materials[0].update();
  print("density", materials[0].density), print("uses", materials[0].uses, 3);
  print("out", out), print("c", c);
}
