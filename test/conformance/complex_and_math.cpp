// LAUNCHES: 3
#include "case.hpp"
#include <cassert>
#include <cmath>
#include <complex>

int main() {
  using Complex = std::complex<double>;
  auto x = filled(N, 1), out = filled(N, 2);
  std::vector<Complex> z(N, {3, 4});
  std::vector<std::complex<float>> w(N, {1, 2});
  std::vector<int> exponents(N);
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    const Complex turned = z[i] * Complex(0, x[i]) / Complex(0, 2);
    out[i] = std::round(std::abs(turned) + std::norm(z[i]) + std::arg(z[i]) +
                        std::real(std::sqrt(z[i] * z[i])) +
                        std::abs(std::exp(turned / 1000.0)) +
                        std::imag(std::polar(2.0, 0.5)));
    z[i] = std::conj(turned);
    w[i] *= w[i];
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    double whole = 0;
    x[i] = std::frexp(x[i], &exponents[i]) + std::modf(x[i] / 4, &whole) +
           std::round(std::hypot(whole, std::pow(whole, 2)) + std::sin(whole));
  });
  forall<gpu_parallel_exec>(0, N, [&](int i) {
    assert(out[i] > 0 && "lengths are positive");
    if (i == 77)
      std::printf("%s %d has %.1f\n", "element", i, out[i]);
  });
  print("out", out), print("z", z), print("w", w), print("x", x);
  print("exponents", exponents);
}
