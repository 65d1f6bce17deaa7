// Files with and without the option share an inline function and its lambdas.
// RUN: %{stock} -DOTHER -c %s -o %t.plain.o && %{openmp} -c %s -o %t.tuned.o
// RUN: %{apollo} %t.plain.o %t.tuned.o -o %t && %t | FileCheck %s
// RUN: %{apollo} %t.tuned.o %t.plain.o -o %t && %t | FileCheck %s
// CHECK: 2 2002 2
#include "Inputs/shared_function.hpp"

#include <cstdio>

void work_in_other_file(double *x);

#ifdef OTHER
void work_in_other_file(double *x) { work(x); }
#else
int main() {
  double x[100] = {};
  work(x);
  work_in_other_file(x);
  std::printf("%g %g %g\n", x[0], x[1], x[99]);
}
#endif
