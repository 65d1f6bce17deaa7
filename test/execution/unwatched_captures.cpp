// The strict device does not watch the stack or globals, nor everywhere small
// blocks. So these are destroyed while the kernel runs, and it must not notice.
// RUN: %{apollo} -O0 %s -o %t && %{strict} %t 2>&1 | FileCheck %s
// RUN: %{apollo} -O2 %s -o %t && %{strict} %t 2>&1 | FileCheck %s
// CHECK-DAG: 0 wrong, total 4950
// CHECK-DAG: strict-device: launches=1 to=
#include "around_launch.hpp"

#include <apollo/apollo.hpp>

#include <array>
#include <cstdio>
#include <cstring>
#include <memory>
#include <vector>
using namespace apollo;

namespace {

struct Material {
  double scale = 2;
  std::vector<double> table{1, 2, 3, 4};
};

double global_offset = 7;
const double *global_pointer;

/// Swaps the bytes of some objects with rubbish, and back.
class Vandal {
public:
  template <class T> void aim_at(const T *objects, std::size_t count = 1) {
    targets.push_back(
        {const_cast<char *>(reinterpret_cast<const char *>(objects)),
         std::vector<char>(count * sizeof(T), 0x5A)});
  }
  void swap() {
    for (Target &target : targets)
      std::swap_ranges(target.other.begin(), target.other.end(), target.bytes);
  }

private:
  struct Target {
    char *bytes;
    std::vector<char> other;
  };
  std::vector<Target> targets;
};

} // namespace

int main() {
  constexpr int size = 100;
  double out[size], on_stack[size], scalar = 3;
  int from[size];
  for (int i = 0; i < size; ++i)
    on_stack[i] = i, from[i] = size - 1 - i;
  const std::array<double, 2> by_value{10, 20};
  const auto material = std::make_unique<Material>();
  const double *rows[] = {on_stack, material->table.data()};
  global_pointer = on_stack;
  ReduceSum<int> total(0);

  const auto value_at = [&, by_value](int i) {
    return on_stack[from[i]] * material->scale + material->table[i % 4] +
           scalar + by_value[i % 2] + rows[i % 2][i % 4] + global_offset +
           global_pointer[i];
  };
  const auto body = [&](int i) {
    out[i] = value_at(i);
    total += i;
  };

  Vandal vandal;
  vandal.aim_at(material->table.data(), 4), vandal.aim_at(material.get());
  vandal.aim_at(&on_stack), vandal.aim_at(&scalar), vandal.aim_at(&from);
  vandal.aim_at(&material), vandal.aim_at(&rows), vandal.aim_at(&total);
  vandal.aim_at(&global_offset), vandal.aim_at(&global_pointer);
  vandal.aim_at(&value_at), vandal.aim_at(&body), vandal.aim_at(&out);
  before_kernel = after_kernel = [&] { vandal.swap(); };
  forall<gpu_parallel_exec>(0, size, body);

  int wrong = 0;
  for (int i = 0; i < size; ++i)
    wrong += out[i] != value_at(i);
  std::printf("%d wrong, total %d\n", wrong, total.get());
}
