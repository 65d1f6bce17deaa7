// The instances of one template each get a key, in every pass, although there
// are more of them than Clang may nest templates.
// RUN: %{apollo} -ftemplate-depth=48 %s -o %t && %t | FileCheck %s
// CHECK: 0 wrong
#include <apollo/apollo.hpp>

#include <cstdio>
#include <utility>

template <int Number> bool is_wrong() {
  int seen = -1;
  apollo::forall<apollo::cpu_serial_exec>(0, 1, [&](int) { seen = Number; });
  return seen != Number;
}

template <int... Numbers>
int count_wrong(std::integer_sequence<int, Numbers...> /*numbers*/) {
  return (is_wrong<Numbers>() + ...);
}

int main() {
  std::printf("%d wrong\n", count_wrong(std::make_integer_sequence<int, 70>()));
}
