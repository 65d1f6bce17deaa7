// --kernels lists variants, maps, features and refusals, as text or as JSON.
// RUN: %{rewrite} --kernels %s -- | FileCheck %s
// RUN: %{rewrite} --kernels=json %s -- > %t.json
// RUN: %{python} -m json.tool --compact %t.json | FileCheck %s --check-prefix=JSON
// RUN: grep '"divsd": 2' %t.json
// REQUIRES: x86
#include <apollo/apollo.hpp>
using namespace apollo;

namespace hydro {
void divide(double *out, const double *in, double a, long n) {
  // CHECK: kernel_list.cpp:[[@LINE+10]]:27: forall<auto_exec> in hydro::divide: seq, simd, omp, offload
  // CHECK-DAG: map(from: out): write out[i]
  // CHECK-DAG: map(to: in): read in[i]
  // CHECK: features: loop_id={{[0-9a-f]+}} index_type=long func_size={{[1-9].*}} divsd=2
  // JSON: {"location":"{{[^"]*}}kernel_list.cpp:[[@LINE+6]]:27","policy":"auto_exec"
  // JSON-SAME: "variants":["seq","simd","omp","offload"]
  // JSON-SAME: {"name":"out","direction":"from","sections":["write out[i]"]
  // JSON-SAME: "func":"hydro::divide"
  // JSON-SAME: "loop_depth":1,"bytes_read":8,"bytes_written":8
  // JSON-SAME: "refusals":[]
  forall<auto_exec>(0, n, [=](long i) { out[i] = a / in[i] / 3; });
}
} // namespace hydro

double opaque(double);

// A refusal is listed, not an error.
void refused(double *x) {
  // CHECK: forall<gpu_parallel_exec> in refused: omp{{$}}
  // CHECK: refused at {{.*}}kernel_list.cpp:[[@LINE+2]]:55: it calls 'opaque{{.*}}no visible body; define it
  // JSON-SAME: "refusals":[{"location":"{{[^"]*}}:[[@LINE+1]]:55","reason":"it calls {{[^"]*}}","mend":"define it
  forall<gpu_parallel_exec>(0, 8, [=](int i) { x[i] = opaque(x[i]); });
}

void nest(float *x, int n) {
  // CHECK: forall<cpu_serial_exec> in nest: seq{{$}}
  // CHECK-NEXT: features: {{.*}} loop_depth=2
  forall<cpu_serial_exec>(0, n, [=](int i) {
    for (int j = 0; j < n; ++j)
      x[i * n + j] += j;
  });
}
