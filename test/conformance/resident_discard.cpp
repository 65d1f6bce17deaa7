// Whoever writes discarded bytes is heard, and no other byte is lost.
// LAUNCHES: 8
#include "case.hpp"

namespace {

void add_one_on_device(double *x) {
  forall<gpu_parallel_exec>(0, N, [=](int i) { x[i] += 1; });
}

void fill(double *x, int begin, int end) {
  for (int i = begin; i < end; ++i)
    x[i] = i % 13;
}
void (*volatile unseen_fill)(double *, int, int) = fill;

template <class Write> void check_new_array(const char *name, Write write) {
  ResidentArray<double> array(N, for_overwrite);
  write(array);
  add_one_on_device(array.data());
  array.to_host();
  print(name, array.data(), N);
}

} // namespace

int main() {
  check_new_array("host code", [](auto &array) {
    array.to_host();
    fill(array.data(), 0, N);
    array.host_changed();
  });
  check_new_array("host kernel", [](auto &array) {
    forall<cpu_parallel_exec>(0, N, [&](int i) { array[i] = i % 5; });
  });
  check_new_array("unseen call", [](auto &array) {
    forall<cpu_serial_exec>(0, 1,
                            [&](int) { unseen_fill(array.data(), 0, N); });
  });
  check_new_array("discarded inside a loop", [](auto &array) {
    forall<cpu_serial_exec>(0, 1, [&](int) {
      array.discard();
      fill(array.data(), 0, N);
    });
  });

  auto values = filled(N, 1);
  double *x = values.data();
  {
    const Resident whole(x, N), middle(x + 5000, 1000);
    const auto refill_middle = [=] {
      forall<cpu_parallel_exec>(5000, 6000, [=](int i) { x[i] = i; });
    };
    // The rest is current first on the host, and then on the device.
    for (int round = 0; round < 2; ++round) {
      middle.discard();
      refill_middle();
      add_one_on_device(x);
    }
    middle.discard();
    forall<gpu_parallel_exec>(5000, 6000, [=](int i) { x[i] = -i; });
    add_one_on_device(x);
  }
  print("x", values);
}
