// Clang's warnings appear once, though the file is parsed several times.
// RUN: %{apollo} -O2 -Wall -Wconversion -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <apollo/apollo.hpp>

// CHECK: warnings_once.cpp:[[@LINE+1]]:2: warning: from the preprocessor
#warning from the preprocessor

void convert(int *out, const double *in) {
  // CHECK-DAG: warnings_once.cpp:[[@LINE+1]]:7: warning: unused variable 'outside'
  int outside;
  apollo::forall<apollo::auto_exec>(0, 8, [=](int i) {
    // CHECK-DAG: warnings_once.cpp:[[@LINE+1]]:14: warning: implicit conversion
    out[i] = in[i];
  });
}

// A generic body is instantiated once for all the variants.
void generic(int *out) {
  apollo::forall<apollo::auto_exec>(0, 8, [=](auto i) {
    // CHECK-DAG: warnings_once.cpp:[[@LINE+1]]:{{[0-9]+}}: warning: implicit conversion
    out[i] = i * 0.5;
  });
}
