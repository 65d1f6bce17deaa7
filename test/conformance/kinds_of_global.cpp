// LAUNCHES: 4
#include "case.hpp"

namespace physics {
struct Gas {
  static double gamma;
  double heat[3];
};
double Gas::gamma = 2;
Gas air{{1, 2, 3}};
extern const int reach;
const int reach = 2;
} // namespace physics

namespace {
double field[N];
int shift = 1;
} // namespace

double *source;
std::vector<int> order = filled<int>(N, 3);
static const int stencil[] = {0, 2, 1};
constexpr int corners[2][2] = {{3, 1}, {0, 2}};

int main() {
  auto first = filled(N + 8, 1), second = filled(N + 8, 2);
  for (double *array : {first.data(), second.data()}) {
    source = array;
    forall<gpu_parallel_exec>(0, N, [](int i) {
      field[i] += source[i + shift + stencil[i % 3]] * physics::Gas::gamma +
                  physics::air.heat[i % 3] + physics::reach;
    });
    forall<gpu_parallel_exec>(0, N, [](int i) {
      source[i + corners[1][0]] = field[order[i] + corners[i % 2][1]];
    });
    ++shift, ++physics::Gas::gamma, ++physics::air.heat[1];
  }
  print("field", field, N), print("second", second);
  std::printf("%d\n", source == second.data());
}
