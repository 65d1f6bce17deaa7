// Functions, function pointers, std::function and bodies that change or own things.
// EVERY-VARIANT
// LAUNCHES: 4
#include "case.hpp"
#include <functional>
#include <memory>

static double *target;
static void bump(int i) { target[i] += i; }

struct Base {
  double *x;
};
struct Derived final : Base {
  explicit Derived(double *data) : Base{data} {}
  Derived(const Derived &) = delete;
  double operator()(int i) { return x[i] += by; }
  double by = 4;
};

int main() {
  auto values = filled(N, 1);
  double *x = target = values.data();
  void (*volatile pointer)(int) = bump;
  void (*chosen)(int) = pointer;
  forall<auto_exec>(0, N, bump);
  forall<auto_exec>(0, N, chosen);
  forall<auto_exec>(0, N, std::function<void(int)>([=](int i) { x[i] *= 2; }));

  Derived uncopyable(x);
  forall<auto_exec>(0, N, uncopyable);
  forall<auto_exec>(0, N, std::ref(uncopyable));
  forall<auto_exec>(0, N, [=, by = 2](int i) mutable { x[i] += by; });
  forall<auto_exec>(0, N, [x, owned = std::make_unique<double>(3)](int i) {
    x[i] *= *owned;
  });

  auto counter = [x, count = 0](int i) mutable { x[i] += ++count; };
  forall<cpu_serial_exec>(0, N, counter);
  forall<cpu_serial_exec>(0, N, counter);
  print("x", values);
}
