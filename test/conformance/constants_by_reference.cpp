// Copying a constant, or binding a reference to it, needs its storage on the
// device.
// LAUNCHES: 4
#include "case.hpp"

#include <algorithm>
#include <array>
#include <numbers>

struct Index {
  int x, y;
};

constexpr Index east{1, 0};
inline constexpr Index north{0, 1};
const Index diagonal{1, 1};
constexpr double limit = 50;
constexpr std::array<short, 3> steps{2, 0, 1};
template <class T> constexpr T least = 7;

struct Padded {
  char tag;
  alignas(32) double weight;
};

namespace {
constexpr Padded padded{3, 4};
} // namespace

// Too large to be written out for the device, so it is mapped.
constexpr std::array<double, 9000> large{5, 6, 7};

template <int Reach> class Stencil {
  static constexpr Index far{Reach, 2};

public:
  static constexpr int reach = Reach;
  static Index farthest() { return far; }
};

int offset(Index at) { return at.x + 8 * at.y; }
double weight(const Padded &from) { return from.tag * from.weight; }
template <Index At> int fixed_offset() { return offset(At); }

int corner(int i) {
  static const Index corners[] = {{0, 0}, {3, 1}};
  return offset(corners[i % 2]);
}

int main() {
  const auto values = filled(N + 64, 1);
  auto results = filled(N, 2);
  const double *in = values.data();
  double *out = results.data();

  forall<gpu_parallel_exec>(0, N, [=](int i) {
    out[i] = in[i + offset(east)] + in[i + offset(i % 2 ? north : east)] +
             in[i + diagonal.y] + in[i + steps[i % 3]] + weight(padded);
  });
  print("namespace scope", results);

  forall<gpu_parallel_exec>(0, N, [=](int i) {
    out[i] = std::ranges::max(in[i], limit) + std::max(in[i], least<double>) +
             std::min(float(in[i]), std::numbers::pi_v<float>) +
             std::max(i % 5, Stencil<3>::reach) +
             in[i + offset(Stencil<4>::farthest())] +
             fixed_offset<Index{2, 3}>();
  });
  print("templates", results);

  static constexpr int table[] = {4, 5, 6};
  static constexpr auto twice = [](int value) { return 2 * value; };
  forall<gpu_parallel_exec>(0, N, [=](int i) {
    static constexpr Index own{2, 1};
    out[i] = in[i + offset(own)] + in[i + corner(i)] + twice(table[i % 3]);
  });
  print("static locals", results);

  forall<gpu_parallel_exec>(0, N, [=](int i) { out[i] = large[i % 4]; });
  print("large", results);
}
